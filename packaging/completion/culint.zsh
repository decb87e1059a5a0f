#compdef culint culint-probe
# The program itself says what may follow.

local line word help
local -a whole unfinished
for line in ${(f)"$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"}; do
  word=${line%%$'\t'*}
  help=${line#*$'\t'}
  case $word in
  :files) compset -p $#help; _files; return ;;
  :folders) compset -p $#help; _files -/; return ;;
  *=) unfinished+=("$word${help:+:$help}") ;;
  *) whole+=("$word${help:+:$help}") ;;
  esac
done
_describe argument whole -- unfinished -S ''
