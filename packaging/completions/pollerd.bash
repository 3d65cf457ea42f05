# shellcheck shell=bash
# bash completion for pollerd(1)

_pollerd_options() {
    case $1 in
        run) echo --config --state-dir --socket --log ;;
        check) echo --config --print ;;
        try) echo --config --file --json ;;
        status) echo --names --socket --json ;;
        get) echo --at --search --where --sort --limit --format --fresh --follow --socket --json ;;
        events) echo --feed --type --since --after --limit --follow --socket --json ;;
        history) echo --since --until --csv --socket --json ;;
        convert) echo --feed --fresh --socket --json ;;
        translate) echo --to --from --socket --json ;;
        compare | artwork | top | refresh | pause | resume | reset | reload) echo --socket --json ;;
    esac
    echo --help --version
}

_pollerd() {
    local commands="run demo check try status get events history compare convert translate artwork top
        refresh pause resume reset reload"
    local current=${COMP_WORDS[COMP_CWORD]} command='' option='' operands=0 socket=() words='' wants_feed='' word

    # Afterwards, `option` is the one whose value is being typed. bash splits --option=value into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $option ]]; then
            [[ $word == = ]] && continue
            [[ $option == --socket ]] && socket=(--socket "${word/#\~/$HOME}")
            option=
            continue
        fi
        case $word in
            --print | --names | --fresh | --follow | -f | --csv | --json | --help | -h | --version | --) ;;
            -*) option=$word ;;
            *) if [[ $command ]]; then ((++operands)); else command=$word; fi ;;
        esac
    done
    [[ $current == = ]] && current=

    case $option in
        --config | --file | --socket | --state-dir)
            compopt -o default 2>/dev/null
            COMPREPLY=()
            return
            ;;
        --log) words="auto journal text json" ;;
        --type) words="initial changed failed recovered" ;;
        --feed) wants_feed=yes ;;
        '')
            case $current:$command:$operands in
                -*) words=$(_pollerd_options "$command") ;;
                *::0 | *:help:0) words=$commands ;;
                *:try:0 | *:status:0 | *:get:0 | *:history:0 | *:compare:[01] | *:artwork:0) wants_feed=yes ;;
                *:refresh:0 | *:pause:0 | *:resume:0 | *:reset:0) wants_feed=yes ;;
            esac
            ;;
    esac
    [[ $wants_feed ]] && words=$("${COMP_WORDS[0]}" status --names "${socket[@]}" 2>/dev/null)

    # Not compgen -W, which would expand what the socket sent.
    local candidates=()
    read -r -d '' -a candidates <<<"$words"
    COMPREPLY=()
    for word in "${candidates[@]}"; do
        [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    done
    return 0
}

complete -F _pollerd pollerd
