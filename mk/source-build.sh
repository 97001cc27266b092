# shellcheck shell=bash
# For the scripts that build a library from one of Debian's source archives. They work under /tmp,
# because those libraries' makefiles cannot cope with the spaces that a checkout's path may have.
work=$(mktemp -d /tmp/creekbed-build.XXXXXX)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{source,objects,result}
cp tools/rccecc/target.flags "$work/flags"

unset MAKEFLAGS MFLAGS MAKELEVEL CPPFLAGS LDFLAGS DESTDIR
export CONFIG_SHELL=/bin/sh CC="gcc @$work/flags -Wa,-march=i586"
export CFLAGS="-O2 -g1 -pipe -w -ffile-prefix-map=$work/source/="

# Usage: unpack_source ARCHIVE [TAR_OPTION]...
unpack_source() {
    tar -C "$work/source" --strip-components=1 -xf "$@"
}

# Usage: apply_patches DIRECTORY
apply_patches() {
    local file
    for file in "$1"/*.patch; do
        patch --directory="$work/source" --strip=1 --fuzz=0 --forward --batch --quiet <"$file" ||
            { echo "$file does not apply" >&2 && exit 1; }
    done
}

# Usage: configure_and_install DIRECTORY OPTION...
configure_and_install() {
    if ! (cd "$work/objects" &&
        "$1/configure" --host=i586-elf --prefix="$work/installed" --disable-multilib "${@:2}" &&
        make -s -j"$(nproc)" && make -s install) >"$work/log" 2>&1; then
        tail -n 30 "$work/log" >&2
        exit 1
    fi
}

# Usage: publish_result DIRECTORY
# DIRECTORY appears complete or not at all.
publish_result() {
    mkdir -p "$(dirname "$1")"
    mv -T "$work/result" "$1.$$"
    mv -T "$1.$$" "$1"
}
