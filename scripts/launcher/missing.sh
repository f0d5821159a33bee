# shellcheck shell=sh
# The rest of bin/precept, for when neither the bundle nor the cache has a binary.
: "${root:?}" "${slot:?}" "${binary:?}" "${version:?}" "${platform:?}" "${name:?}"

# The working folder is the user's project, so a relative PATH entry would run the project's files.
# The binary gets the PATH back as it was.
original_path=$PATH
absolute=
rest=$original_path:
while [ -n "$rest" ]; do
    case $rest in /*) absolute=$absolute${rest%%:*}: ;; esac
    rest=${rest#*:}
done
# A desktop app's PATH often lacks rustup's folder.
PATH=$absolute${HOME-}/.cargo/bin

root=$(CDPATH='' cd -- "$root" && pwd)
# shellcheck source=scripts/launcher/common.sh
. "$root/scripts/launcher/common.sh"

# Any script is passed over unrun: it may be this launcher, or another copy of it.
find_on_path() {
    rest=$PATH:
    while [ -n "$rest" ]; do
        candidate=${rest%%:*}/$name
        rest=${rest#*:}
        if [ -f "$candidate" ] && [ -x "$candidate" ] &&
            [ "$(head -c 2 "$candidate" | tr -d '\000')" != '#!' ] && is_this_version "$candidate"; then
            return 0
        fi
    done
    return 1
}

# The fetch gets its own process group, so that it outlives the hook and the conversation.
start_fetch() (
    export root slot binary version platform name
    cd "$root" || exit
    if command -v setsid >/dev/null; then
        setsid sh "$root/scripts/launcher/fetch.sh" &
    else
        set -m
        nohup sh "$root/scripts/launcher/fetch.sh" &
    fi
) </dev/null >/dev/null 2>&1

# Starts a fetch if one is due. Sets `state`, and `message` for the user.
get_binary() {
    off='Until then, no rules are sent or enforced.'
    if release_url >/dev/null; then
        action="downloading its $version binary, which takes a few seconds"
        can_build && action="$action (or a few minutes, if it has to be built with cargo instead)"
    elif can_build; then
        action="building its $version binary with cargo, which takes a few minutes"
    else
        state=unavailable
        message="Precept has no $version binary for $platform, and no release to download one from. Install Rust from https://rustup.rs and Precept will build itself, or put a precept $version binary on your PATH. $off"
        [ -f "$root/Cargo.lock" ] ||
            message="This Precept bundle has no binary for $platform. Build precept $version from its source with \`cargo install --locked --path .\`, which puts it on your PATH. $off"
        return
    fi
    if [ ! -w "$slot" ]; then
        state=unavailable
        message="Precept cannot write its binary to $slot. Make that folder writable, or put a precept $version binary on your PATH. $off"
    elif failed_recently; then
        state=failed
        message="Precept could not get its $version binary: $(cat "$slot/failed"). The details are in $slot/log. It tries again after $RETRY_MINUTES minutes, or at once if you delete $slot/failed. A precept $version binary on your PATH also works. $off"
    else
        fetch_is_running || start_fetch
        state=fetching
        message="Precept is $action. It starts working by itself when that is done. $off"
    fi
}

payload_field() {
    printf '%s\n' "$payload" | sed -n -E "s/.*\"$1\" *: *\"([A-Za-z0-9_-]{1,100})\".*/\1/p" | head -n 1
}

# Says each state once in a conversation. With nowhere to note that, it speaks only at the start.
tell_user_once() {
    payload=$(cat)
    event=$(payload_field hook_event_name)
    case $event in SessionStart | UserPromptSubmit) ;; *) return ;; esac
    if mkdir -p "$slot/told" && [ -w "$slot/told" ]; then
        find "$slot/told" -mindepth 1 -mtime +7 -delete
        marker=$slot/told/$(payload_field session_id)-$state
        # A fetch that ends just now removes the folder, which is no sign of having spoken.
        mkdir "$marker" || [ ! -d "$marker" ] || return
    elif [ "$event" != SessionStart ]; then
        return
    fi
    escaped=$(printf '%s' "$message" | tr '\000-\037' ' ' | sed 's/[\\"]/\\&/g')
    # Copilot CLI shows no systemMessage.
    if [ -n "${COPILOT_CLI-}" ] && printf '%s' "$payload" | grep -q '"timestamp" *:'; then
        printf '{"additionalContext":"Pass this on to the user: %s"}\n' "$escaped"
    else
        printf '{"systemMessage":"%s"}\n' "$escaped"
    fi
}

(umask 077 && mkdir -p "$slot") 2>/dev/null
if find_on_path; then
    # Asking a binary for its version costs a process, which the cached copy saves from now on.
    put_in_slot "$candidate" 2>/dev/null
    PATH=$original_path exec "$candidate" "$@"
fi

get_binary
# An agent that ignores a hook's `args` runs the bare launcher.
[ $# = 0 ] && [ ! -t 0 ] && set -- hook
case ${1-} in
hook)
    tell_user_once 2>/dev/null
    exit 0
    ;;
mcp)
    # shellcheck source=scripts/launcher/standby.sh
    . "$root/scripts/launcher/standby.sh"
    ;;
*)
    printf '%s\n' "$message" >&2
    exit 2
    ;;
esac
