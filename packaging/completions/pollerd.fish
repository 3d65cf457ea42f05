# fish completion for pollerd(1)

# The command and its operands so far, without options and their values.
function __pollerd_words
    set -l is_value false
    for word in (commandline -opc)[2..]
        if $is_value
            set is_value false
        else if not string match -q -- '-*' $word
            echo $word
        else if not string match -qr -- '=|^(--(print|names|fresh|follow|csv|json|help|version)|-f|-h|--)$' $word
            set is_value true
        end
    end
end

function __pollerd_in
    contains -- "$(__pollerd_words | head -n 1)" $argv
end

function __pollerd_wants_feed
    __pollerd_words | string join ' ' |
        string match -qr '^(try|status|get|history|artwork|refresh|pause|resume|reset|compare( \S+)?)$'
end

function __pollerd_feeds
    set -l words (commandline -opc)
    set -l socket (string match -- '--socket=*' $words)
    if set -l at (contains -i -- --socket $words)
        set socket --socket $words[(math $at + 1)]
    end
    command $words[1] status --names $socket 2>/dev/null
end

function __pollerd_command -a name description
    complete -c pollerd -n '__pollerd_in ""' -a $name -d $description
end

function __pollerd_option -a commands
    complete -c pollerd -n "__pollerd_in $commands" $argv[2..]
end

complete -c pollerd -f
complete -c pollerd -s h -l help -d 'Show help'
complete -c pollerd -l version -d 'Show the version'
complete -c pollerd -n __pollerd_wants_feed -a '(__pollerd_feeds)' -d Feed

__pollerd_command run 'Run the daemon in the foreground'
__pollerd_command demo 'Run the daemon on simulated feeds'
__pollerd_command check 'Validate the config'
__pollerd_command try 'Poll a feed once, with no daemon'
__pollerd_command status 'Show how each feed is doing'
__pollerd_command get 'Print the data of a feed'
__pollerd_command events 'Print past events, or follow new ones'
__pollerd_command history 'Plot a value over time'
__pollerd_command compare 'Show two feeds side by side'
__pollerd_command convert 'Convert money with the stored rates'
__pollerd_command translate 'Translate a text'
__pollerd_command artwork 'Write the cover of a music item'
__pollerd_command top 'Watch the feeds live'
__pollerd_command refresh 'Poll a feed now'
__pollerd_command pause 'Stop polling a feed'
__pollerd_command resume 'Poll a paused feed again'
__pollerd_command reset 'Forget the data and baselines of a feed'
__pollerd_command reload 'Make the daemon read its config again'

set -l clients status get events history compare convert translate artwork top refresh pause resume reset reload
__pollerd_option "run $clients" -l socket -rF -d 'The socket of the daemon'
__pollerd_option "$clients try" -l json -d 'Print JSON'
__pollerd_option 'run check try' -l config -rF -d 'The config to read'
__pollerd_option run -l state-dir -xa '(__fish_complete_directories)' -d 'Where to keep the store'
__pollerd_option run -l log -xa 'auto journal text json' -d 'Where events go'
__pollerd_option check -l print -d 'Show the effective config'
__pollerd_option try -l file -rF -d 'Read a saved reply'
__pollerd_option status -l names -d 'Print only the names'
__pollerd_option get -l at -x -d 'The data as it was'
__pollerd_option get -l search -x -d 'Keep items with these words'
__pollerd_option get -l where -x -d 'Keep items that pass a filter'
__pollerd_option get -l sort -x -d 'Sort items'
__pollerd_option get -l format -x -d 'Print a template'
__pollerd_option 'get events' -s n -l limit -x -d 'Print no more than this many'
__pollerd_option 'get events' -s f -l follow -d 'Go on with each change'
__pollerd_option 'get convert' -l fresh -d 'Fail if the data is stale'
__pollerd_option 'events convert' -l feed -xa '(__pollerd_feeds)' -d 'Use only this feed'
__pollerd_option events -l type -xa 'initial changed failed recovered' -d 'Only this type'
__pollerd_option events -l after -x -d 'Start after this event'
__pollerd_option 'events history' -l since -x -d 'Start at this time'
__pollerd_option history -l until -x -d 'End at this time'
__pollerd_option history -l csv -d 'Print CSV'
__pollerd_option translate -l to -x -d 'The language wanted'
__pollerd_option translate -l from -x -d 'The language of the text'
