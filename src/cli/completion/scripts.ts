// Each script hands the line up to the cursor to `unrepeat __complete`, so none goes stale when a command is added.
// The answer's first line is `files` where paths fit too. Each other line is a word, a tab and a description.

const bash = String.raw`_unrepeat() {
  local line=@{COMP_LINE:0:COMP_POINT} typed kind word
  # Bash replaces only what follows the last : or =, which it takes for the end of a word.
  typed=@{line##*[[:space:]]}
  local kept=@{typed%"$2"}
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word _; do COMPREPLY+=("@{word#"$kept"}"); done
  } < <("$1" __complete "$line" 2>/dev/null)
  if [[ $kind != files ]]; then
    compopt +o default 2>/dev/null
    [[ @{COMPREPLY[0]} == *: ]] && compopt -o nospace 2>/dev/null
  elif (( @{#COMPREPLY[@]} )); then
    compopt -o filenames 2>/dev/null
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
  fi
  return 0
}
complete -o default -F _unrepeat unrepeat`;

const zsh = String.raw`#compdef unrepeat
_unrepeat() {
  local -a answer whole partial
  local line word
  answer=("@{(@f)$("@{words[1]}" __complete "@{(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)}")
  for line in "@{(@)answer[2,-1]}"; do
    word=@{line%%$'\t'*}
    if [[ $word == *: ]]; then partial+=("$word"); else whole+=("@{word//:/\\:}:@{line#*$'\t'}"); fi
  done
  _describe unrepeat whole
  compadd -S '' -a partial
  if [[ @{answer[1]} == files ]]; then
    compset -P '--*='
    _files
  fi
}
compdef _unrepeat unrepeat`;

const fish = String.raw`function __unrepeat
    set -l line (commandline -cp | string collect)
    set -l program (commandline -opc)[1]
    set -l answer ($program __complete "$line" 2>/dev/null)
    string join \n -- $answer[2..-1]
    test "$answer[1]" = files; and __fish_complete_path (commandline -ct)
end
complete -c unrepeat -f -a '(__unrepeat)'`;

/** A shell's `${` is written `@{` above, since it would be JavaScript's. */
const expanded = (script: string): string => script.replaceAll('@{', '${');

export const scripts = { bash: expanded(bash), zsh: expanded(zsh), fish };
