# shellcheck shell=sh
# What the checks in this folder share. They use buildah, with a store of their own that is thrown
# away at the end, so they need root but no container engine.

export STORAGE_DRIVER=vfs BUILDAH_ISOLATION=chroot no_proxy=127.0.0.1
base=localhost/bare-debian
work=$(mktemp -d -p /var/tmp)
runner=

export CONTAINERS_STORAGE_CONF="$work/storage.conf"
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/images"\nrunroot = "%s/run"\n' "$work" "$work" \
    >"$CONTAINERS_STORAGE_CONF"

clean_up() {
    if [ -n "$runner" ]; then
        kill "$runner" 2>/dev/null || true
        wait "$runner" || true
    fi
    rm -rf --one-file-system "$work"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

fail() {
    [ ! -f "$work/log" ] || tail -n 30 "$work/log" >&2
    echo "$0: $1" >&2
    exit 1
}

# Makes the image $base from the directory that make-base filled.
import_base() {
    container=$(buildah from scratch)
    buildah add --quiet "$container" "$1" / >/dev/null
    buildah commit --quiet --rm "$container" "$base" >/dev/null
}

# Takes the arguments of `buildah run`, and sets $address once the daemon listens, on loopback.
start_daemon() {
    : >"$work/log"
    buildah run --env SKYBOXD_LISTEN=127.0.0.1:0 "$@" >"$work/log" 2>&1 &
    runner=$!
    for _ in $(seq 3600); do
        address=$(sed -n 's|.*listening on http://||p' "$work/log")
        [ -z "$address" ] || return 0
        kill -0 "$runner" 2>/dev/null || break
        sleep 1
    done
    fail "the daemon did not start"
}

stop_daemon() {
    kill "$(ss -Hltnp "src $address" | sed 's/.*pid=\([0-9]*\).*/\1/')"
    wait "$runner" || fail "the daemon did not stop cleanly"
    runner=
}

upload_sky() {
    set --
    for face in right:ff0000 left:00ffff up:00ff00 down:ff00ff front:0000ff back:ffff00; do
        file=$work/${face%:*}.png
        ffmpeg -v error -f lavfi -i "color=0x${face#*:}:size=64x64,format=rgb24" -frames:v 1 "$file"
        set -- "$@" --form "${face%:*}=@$file"
    done
    curl --silent --show-error --fail --output /dev/null "$@" "http://$address/skyboxes/painted"
}

# Straight up, the uploaded sky is green all over.
check_picture() {
    curl --silent --show-error --fail --output "$work/view.png" \
        "http://$address/render?id=painted&pitch=90&width=64&height=64"
    colours=$(ffmpeg -v error -i "$work/view.png" -f rawvideo -pix_fmt rgb24 - |
        od -An -v -tx1 -w3 | sort -u | tr -d ' ')
    [ "$colours" = 00ff00 ] || fail "the picture should be 00ff00, but has $colours"
}
