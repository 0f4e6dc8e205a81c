#!/bin/sh
# A stand-in for the self-extracting wrapper of NVIDIA's driver installer.
version=@VERSION@
directory=NVIDIA-Linux-@ARCH@-$version
payload() { tail -n +@LINES@ "$0"; }
intact() { [ "$(payload | md5sum | cut -c1-32)" = @MD5@ ] || { echo "Error in check sums" >&2; exit 2; }; }

case $1 in
    --check) intact; echo "check sums and md5 sums are ok"; exit ;;
    --info) echo "  Identification          : NVIDIA Accelerated Graphics Driver for Linux-@ARCH@ $version"; exit ;;
    --version-string) echo $version; exit ;;
    --target-arch) echo @ARCH@; exit ;;
    --target-directory) echo $directory; exit ;;
    --list) payload | tar -tzv; exit ;;
esac

temporary=${TMPDIR:-/tmp} keep= only= passed=
while [ $# -gt 0 ]; do
    case $1 in
        -x | --extract-only) keep=1 only=1 ;;
        --target) keep=1 directory=$2; shift ;;
        --tmpdir) temporary=$2 passed="$passed $1 $2"; shift ;;
        *) passed="$passed $1" ;;
    esac
    shift
done

if [ "$keep" ]; then
    [ ! -d "$directory" ] || { echo "The directory '$directory' already exists.  Please either move the existing directory out of the way, or specify a different directory with the '--target' option."; exit 1; }
    echo "Creating directory $directory"
    mkdir -p "$directory" || exit 1
else
    scratch=$temporary/selfgz$$
    directory=$scratch/$directory
    mkdir -p "$directory" || { echo "Unable to create the target directory '$directory'."; exit 1; }
    trap 'cd /; rm -rf "$scratch"' EXIT
    trap 'exit 15' HUP INT TERM
    printf '#!/bin/sh\n' >"$scratch/probe" && chmod +x "$scratch/probe"
    "$scratch/probe" 2>/dev/null || { echo "ERROR: Temporary directory $temporary is not executable - use the  --tmpdir option to specify a different one."; exit 1; }
fi
intact
echo "Verifying archive integrity... OK"
echo "Uncompressing NVIDIA Accelerated Graphics Driver for Linux-@ARCH@ $version..."
payload | tar -xzC "$directory" || { echo "Extraction failed."; exit 15; }
[ "$only" ] && exit 0
cd "$directory" && ./nvidia-installer $passed
exit
