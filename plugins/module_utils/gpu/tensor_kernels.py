# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The burn-in's tensor-core kernels, their random operands, and the results that the CPU works out for them.

Tensor cores round in ways that NVIDIA does not specify, so all values are whole numbers and every sum is exact. To keep
the sums from growing, each cycle adds three products with one right matrix, whose left matrices nearly cancel. A wrong
value stays in its sum to the end.
"""

import random
import struct
from typing import Callable, List, NamedTuple, Sequence, Tuple

from .probe import BLOCK

Matrix = List[List[int]]
# A thread and the number of one of its values give that value's row and column.
Place = Callable[[int, int], Tuple[int, int]]

# The most that bfloat16 holds exactly.
LARGEST = 255
# A sum grows by up to LARGEST in each, and must stay under 2**23.
CYCLES = 16384
# Each thread reads 16 bytes of memory for about so many operations, which keeps memory and tensor cores both busy.
OPERATIONS_PER_READ = 12288
PRODUCTS = 3


class Shape(NamedTuple):
    name: str
    ptx_version: str
    target: str
    instruction: str
    element: str
    # One instruction's product, the threads that share it, and how many such products they make at once.
    m: int
    n: int
    k: int
    threads: int
    copies: int
    # Independent sums side by side, which hide each instruction's latency.
    chains: int
    blocks_per_multiprocessor: int
    left: Place
    right: Place
    result: Place

    def values(self, rows: int, columns: int) -> int:
        return rows * columns * self.copies // self.threads

    @property
    def operations(self) -> int:
        """A thread's, in one cycle."""
        return PRODUCTS * self.chains * 2 * self.k * self.values(self.m, self.n)

    @property
    def cycles_per_read(self) -> int:
        return OPERATIONS_PER_READ // self.operations


def _left(thread: int, value: int) -> Tuple[int, int]:
    return thread // 32 * 16 + thread % 32 // 4 + (value & 2) * 4, thread % 4 * 2 + (value & 1) + value // 4 * 8


def _right(thread: int, value: int) -> Tuple[int, int]:
    return thread % 4 * 2 + (value & 1) + value // 2 * 8, thread // 4


def _in_shared_memory(thread: int, value: int) -> Tuple[int, int]:
    """Blocks of 8 by 8: two along k, 128 bytes apart, and then the next eight columns."""
    position = thread * 32 + value
    return position // 64 % 2 * 8 + position % 8, position // 128 * 8 + position // 8 % 8


def _volta_left(thread: int, value: int) -> Tuple[int, int]:
    return thread % 4 + thread // 16 * 4, value


def _volta_right(thread: int, value: int) -> Tuple[int, int]:
    return value, thread % 4 + thread // 16 * 4


def _volta_result(thread: int, value: int) -> Tuple[int, int]:
    return (thread & 1) + (value & 2) + thread // 16 * 4, (value & 5) + (thread & 2)


_WGMMA = "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16"
_MMA = "mma.sync.aligned.m{0}n8k{1}.row.col.f32.{2}.{2}.f32"
HOPPER = Shape("wgmma", "8.0", "sm_90a", _WGMMA, "bf16", 64, 256, 16, 128, 1, 1, 1, _left, _in_shared_memory, _left)
AMPERE = Shape("mma", "7.0", "sm_80", _MMA.format(16, 16, "bf16"), "bf16", 16, 8, 16, 32, 1, 8, 2, _left, _right, _left)
TURING = Shape("mma", "6.5", "sm_75", _MMA.format(16, 8, "f16"), "f16", 16, 8, 8, 32, 1, 8, 2, _left, _right, _left)
VOLTA = Shape(
    "mma",
    "6.4",
    "sm_70",
    _MMA.format(8, 4, "f16"),
    "f16",
    8,
    8,
    4,
    32,
    4,
    8,
    2,
    _volta_left,
    _volta_right,
    _volta_result,
)


def shapes_for(major: int, minor: int) -> List[Shape]:
    """The best first. A driver may be too old for it."""
    if major >= 8:
        return [HOPPER, AMPERE] if (major, minor) == (9, 0) else [AMPERE]
    return [TURING] if (major, minor) == (7, 5) else [VOLTA] if major == 7 else []


def operands(shape: Shape, chance: random.Random) -> bytes:
    """For each thread: its part of the left matrices, of the right ones, and of the sums that they must give."""
    lefts = _lefts(shape, chance)
    total = [[sum(values) for values in zip(*rows)] for rows in zip(*lefts)]
    rights = [
        [[chance.randint(-LARGEST, LARGEST) for _column in range(shape.n)] for _row in range(shape.k)]
        for _chain in range(shape.chains)
    ]
    sums = [_product(total, right) for right in rights]
    packed = []
    for thread in range(shape.threads):
        halves = _share(lefts, shape.left, thread, shape.values(shape.m, shape.k))
        halves += _share(rights, shape.right, thread, shape.values(shape.k, shape.n))
        wanted = [CYCLES * value for value in _share(sums, shape.result, thread, shape.values(shape.m, shape.n))]
        packed.append(_halves(halves, shape.element) + struct.pack(f"{len(wanted)}f", *wanted))
    return b"".join(packed)


def ptx(shape: Shape) -> str:
    """A thread adds one to its tally when all its sums are right, so one that never ran is noticed too."""
    left, right = shape.values(shape.m, shape.k) // 2, shape.values(shape.k, shape.n) // 2
    sums = shape.values(shape.m, shape.n)
    words, all_sums = PRODUCTS * left + shape.chains * right, shape.chains * sums

    def registers(name: str, first: int, count: int) -> str:
        return "{" + ", ".join(f"%{name}{number}" for number in range(first, first + count)) + "}"

    def each(line: str, count: int, offset: int = 0) -> str:
        return "\n".join(line.format(number=number, offset=4 * (offset + number)) for number in range(count))

    steps = []
    for product in range(PRODUCTS):
        for chain in range(shape.chains):
            own, factor = registers("sum", chain * sums, sums), registers("in", product * left, left)
            other = (
                "%tile, 1, 1, 1, 0"
                if shape is HOPPER
                else f"{registers('in', PRODUCTS * left + chain * right, right)}, {own}"
            )
            steps.append(f"{shape.instruction} {own}, {factor}, {other};")
    cycles, share = "\n".join(steps * shape.cycles_per_read), ""
    if shape is HOPPER:
        cycles = f"wgmma.fence.sync.aligned;\n{cycles}\nwgmma.commit_group.sync.aligned;"
        stores = "\n".join(f"st.shared.u32 [%at+{4 * n}], %in{PRODUCTS * left + n};" for n in range(right))
        share = _SHARE.format(stores=stores, last_thread=shape.threads - 1, bytes=4 * right)
    return _KERNEL.format(
        shape=shape,
        words=words,
        sums=all_sums,
        last_thread=shape.threads - 1,
        bytes=4 * (words + all_sums),
        block=BLOCK,
        load=each("ld.global.u32 %in{number}, [%own+{offset}];", words),
        zero=each("mov.f32 %sum{number}, 0f00000000;", all_sums),
        share=share,
        cycles=cycles,
        # One group of products stays in flight, so the tensor cores never wait for this thread.
        pace="wgmma.wait_group.sync.aligned 1;" * (shape is HOPPER),
        finish="wgmma.wait_group.sync.aligned 0;" * (shape is HOPPER),
        compare=each(
            "ld.global.f32 %wanted, [%own+{offset}]; setp.neu.or.f32 %wrong, %sum{number}, %wanted, %wrong;",
            all_sums,
            words,
        ),
    )


# The descriptor holds the address, then 128 bytes between blocks along k and 256 along n, all in sixteens.
_SHARE = """
    .shared .align 128 .b8 right[8192];
    .reg .u32 %at;
    .reg .u64 %tile;
    mov.u32 %at, right;
    bfe.u32 %word, %at, 4, 14;
    cvt.u64.u32 %tile, %word;
    or.b64 %tile, %tile, 0x1000080000;
    and.b32 %word, %i, {last_thread};
    mad.lo.u32 %at, %word, {bytes}, %at;
    {stores}
    fence.proxy.async;
    bar.sync 0;
"""
# Word i of the memory holds i * stride. What a round reads, the next one checks, so that nothing waits for it.
_KERNEL = """.version {shape.ptx_version}
.target {shape.target}
.address_size 64
.visible .entry multiply(.param .u64 operands, .param .u64 tallies, .param .u32 rounds,
                         .param .u64 memory, .param .u32 last_word, .param .u32 stride, .param .u64 misread)
.maxntid {block}, 1, 1
{{
    .reg .pred %more, %wrong;
    .reg .b32 %in<{words}>, %read<4>;
    .reg .u32 %i, %step, %left, %word, %last, %stride, %expected, %differs, %tally;
    .reg .u64 %own, %memory, %address;
    .reg .f32 %sum<{sums}>, %wanted;
    mov.u32 %i, %ctaid.x;
    mov.u32 %word, %tid.x;
    mad.lo.u32 %i, %i, {block}, %word;
    and.b32 %word, %i, {last_thread};
    ld.param.u64 %own, [operands];
    mad.wide.u32 %own, %word, {bytes}, %own;
    {load}
    {zero}
    {share}
    ld.param.u64 %memory, [memory];
    ld.param.u32 %last, [last_word];
    ld.param.u32 %stride, [stride];
    ld.param.u32 %left, [rounds];
    mov.u32 %step, %nctaid.x;
    mul.lo.u32 %step, %step, {block} * 4;
    mul.lo.u32 %word, %i, 4;
    and.b32 %word, %word, %last;
    mad.wide.u32 %address, %word, 4, %memory;
    ld.global.v4.u32 {{%read0, %read1, %read2, %read3}}, [%address];
    mov.u32 %differs, 0;
again:
    .pragma "nounroll";
    {cycles}
    mul.lo.u32 %expected, %word, %stride;
    xor.b32 %tally, %read0, %expected; or.b32 %differs, %differs, %tally; add.u32 %expected, %expected, %stride;
    xor.b32 %tally, %read1, %expected; or.b32 %differs, %differs, %tally; add.u32 %expected, %expected, %stride;
    xor.b32 %tally, %read2, %expected; or.b32 %differs, %differs, %tally; add.u32 %expected, %expected, %stride;
    xor.b32 %tally, %read3, %expected; or.b32 %differs, %differs, %tally;
    add.u32 %word, %word, %step;
    and.b32 %word, %word, %last;
    mad.wide.u32 %address, %word, 4, %memory;
    ld.global.v4.u32 {{%read0, %read1, %read2, %read3}}, [%address];
    {pace}
    sub.u32 %left, %left, 1;
    setp.ne.u32 %more, %left, 0;
    @%more bra again;
    {finish}
    setp.ne.u32 %wrong, %differs, 0;
    ld.param.u64 %address, [misread];
    @%wrong red.global.add.u32 [%address], 1;
    setp.ne.u32 %wrong, %left, 0;
    {compare}
    @%wrong ret;
    ld.param.u64 %address, [tallies];
    mad.wide.u32 %address, %i, 4, %address;
    red.global.add.u32 [%address], 1;
    ret;
}}
"""


def _lefts(shape: Shape, chance: random.Random) -> List[Matrix]:
    """They add up to a single 1 or -1 in each row. No one is another's negative, so a stuck bit does not cancel."""
    lefts: List[Matrix] = [[[0] * shape.k for _row in range(shape.m)] for _product in range(PRODUCTS)]
    for row in range(shape.m):
        kept = chance.randrange(shape.k)
        for column in range(shape.k):
            rest = chance.choice((-1, 1)) * (column == kept)
            first = chance.randint(-LARGEST, LARGEST)
            second = chance.randint(max(-LARGEST, rest - first - LARGEST), min(LARGEST, rest - first + LARGEST))
            for left, value in zip(lefts, (first, second, rest - first - second)):
                left[row][column] = value
    return lefts


def _product(left: Matrix, right: Matrix) -> Matrix:
    terms = [[(factor, right[position]) for position, factor in enumerate(row) if factor] for row in left]
    return [[sum(factor * line[column] for factor, line in own) for column in range(len(right[0]))] for own in terms]


def _share(matrices: Sequence[Matrix], place: Place, thread: int, count: int) -> List[int]:
    places = [place(thread, value) for value in range(count)]
    return [matrix[row][column] for matrix in matrices for row, column in places]


def _halves(values: List[int], element: str) -> bytes:
    if element == "f16":
        return struct.pack(f"{len(values)}e", *values)
    # bfloat16 is the upper half of a float.
    return memoryview(struct.pack(f"{len(values)}f", *values)).cast("H")[1::2].tobytes()
