# Completes culint and culint-probe. The program itself says what may follow.

function __culint_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l program (string replace -r '^~' ~ -- $words[1])
    $program --complete $words[2..] "$word" 2>/dev/null | while read -l -d \t offer help
        set -l path (string sub -s (math 1 + (string length -- "$help")) -- "$word")
        switch $offer
            case :files
                # A command that fish does not know is completed with files.
                string replace -r -- '^' "$help" (complete -C "__culint_no_command $path")
            case :folders
                string replace -r -- '^' "$help" (__fish_complete_directories "$path")
            case '*'
                printf '%s\t%s\n' $offer "$help"
        end
    end
end

for program in culint culint-probe
    complete -c $program -e
    complete -c $program -f -a '(__culint_complete)'
end
