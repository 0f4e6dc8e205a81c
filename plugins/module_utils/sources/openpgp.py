# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Just enough of OpenPGP (RFC 9580) to pick keys out of a file by fingerprint. Minimal nodes have no gpg.

Signatures are not verified here: apt and rpm do that.
"""

import base64
import hashlib
import re
import struct
from typing import Iterator, List, NamedTuple, Optional, Tuple

SIGNATURE, PUBLIC_KEY, USER_ID, SUBKEY, USER_ATTRIBUTE = 2, 6, 13, 14, 17
CREATED, KEY_LIFETIME, ISSUER, ISSUER_FINGERPRINT = 2, 9, 16, 33
SELF_SIGNATURE_TYPES = (0x10, 0x11, 0x12, 0x13, 0x1F)
_ARMOR = re.compile(r"-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)-----END PGP PUBLIC KEY BLOCK-----", re.DOTALL)


class Key(NamedTuple):
    fingerprint: str
    packets: bytes
    expires: Optional[int]


def normal_fingerprint(text: str) -> str:
    return re.sub(r"^0X", "", "".join(text.split()).upper())


def read_keys(data: bytes) -> List[Key]:
    """Each primary key with what belongs to it, from an armored or a binary file. Raises ValueError on damage."""
    groups: List[List[Tuple[int, bytes, bytes]]] = []
    try:
        for tag, body, whole in _packets(_dearmored(data)):
            if tag == PUBLIC_KEY:
                groups.append([])
            if groups and tag in (SIGNATURE, PUBLIC_KEY, USER_ID, SUBKEY, USER_ATTRIBUTE):
                groups[-1].append((tag, body, whole))
        return [_key(group) for group in groups]
    except (IndexError, struct.error):
        raise ValueError("the key is cut short") from None


def armored(keys: List[Key]) -> str:
    """One block for each key, as rpm wants it."""
    blocks = []
    for key in keys:
        text = base64.b64encode(key.packets).decode()
        lines = [text[start : start + 64] for start in range(0, len(text), 64)]
        lines.append("=" + base64.b64encode(_crc24(key.packets).to_bytes(3, "big")).decode())
        blocks.append(
            "-----BEGIN {0}-----\n\n{1}\n-----END {0}-----\n".format("PGP PUBLIC KEY BLOCK", "\n".join(lines))
        )
    return "".join(blocks)


def _dearmored(data: bytes) -> bytes:
    text = data.decode("utf-8-sig", "replace")
    # A packet's first byte has its high bit set.
    if text[:1] >= "\x80":
        return data
    binary = b""
    for block in _ARMOR.findall(text):
        lines = [line.strip() for line in block.splitlines()]
        payload = [line for line in lines if ":" not in line and not re.fullmatch(r"=\S{4}", line)]
        binary += base64.b64decode("".join(payload))
    return binary


def _packets(data: bytes) -> Iterator[Tuple[int, bytes, bytes]]:
    at = 0
    while at < len(data):
        first = data[at]
        if first & 0xC0 == 0xC0 and not 224 <= data[at + 1] < 255:
            tag, (start, length) = first & 0x3F, _length(data, at + 1)
        elif first & 0xC0 == 0x80 and first & 3 != 3:
            tag, start = (first >> 2) & 0x0F, at + 1 + (1 << (first & 3))
            length = int.from_bytes(data[at + 1 : start], "big")
        else:
            raise ValueError("it is not an OpenPGP key")
        if start + length > len(data):
            raise ValueError("the key is cut short")
        yield tag, data[start : start + length], data[at : start + length]
        at = start + length


def _length(data: bytes, at: int) -> Tuple[int, int]:
    """Where a body starts, and how long it is."""
    if data[at] < 192:
        return at + 1, data[at]
    if data[at] < 255:
        return at + 2, ((data[at] - 192) << 8) + data[at + 1] + 192
    return at + 5, struct.unpack_from(">I", data, at + 1)[0]


def _key(packets: List[Tuple[int, bytes, bytes]]) -> Key:
    body = packets[0][1]
    if body[0] == 6:
        digest = hashlib.sha256(b"\x9b" + struct.pack(">I", len(body)) + body)
    else:
        digest = hashlib.sha1(b"\x99" + struct.pack(">H", len(body)) + body)
    signatures = [signature for tag, signature, _whole in packets if tag == SIGNATURE]
    lifetime = _lifetime(signatures, digest.digest())
    expires = struct.unpack_from(">I", body, 1)[0] + lifetime if lifetime else None
    return Key(digest.hexdigest().upper(), b"".join(whole for _tag, _body, whole in packets), expires)


def _lifetime(signatures: List[bytes], fingerprint: bytes) -> int:
    """What the key's newest signature on itself says; 0 is for ever."""
    stated = []
    for body in signatures:
        if body[0] != 4 or body[1] not in SELF_SIGNATURE_TYPES:
            continue
        hashed, end = _subpackets(body, 4)
        fields = dict(_subpackets(body, end)[0] + hashed)
        if fields.get(ISSUER) == fingerprint[-8:] or fields.get(ISSUER_FINGERPRINT, b"")[1:] == fingerprint:
            stated.append((fields.get(CREATED, b""), int.from_bytes(fields.get(KEY_LIFETIME, b""), "big")))
    return max(stated)[1] if stated else 0


def _subpackets(body: bytes, at: int) -> Tuple[List[Tuple[int, bytes]], int]:
    end = at + 2 + struct.unpack_from(">H", body, at)[0]
    found, at = [], at + 2
    while at < end:
        start, length = _length(body, at)
        found.append((body[start] & 0x7F, body[start + 1 : start + length]))
        at = start + length
    return found, end


def _crc24(data: bytes) -> int:
    crc = 0xB704CE
    for byte in data:
        crc ^= byte << 16
        for _bit in range(8):
            crc = (crc << 1) ^ (0x1864CFB if crc & 0x800000 else 0)
    return crc & 0xFFFFFF
