# Bash completion for skirmish. The program itself works out the candidates, so they always match its options.
# shellcheck shell=bash

_skirmish() {
  local -a words=()
  local -i i
  local word previous=''

  # Bash splits a word at = and :, which the program must see whole.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((i > 1)) && [[ $word == [=:] || $previous == [=:] ]]; then
      words[${#words[@]} - 1]+=$word
    else
      words+=("${word/#\~\//$HOME/}")
    fi
    previous=$word
  done

  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $word == :files ]]; then
      # With no candidates of our own, Readline completes the path and quotes it.
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("$word")
    fi
  done < <("${COMP_WORDS[0]/#\~\//$HOME/}" --complete "${words[@]//\\/}" 2>/dev/null)
}

complete -F _skirmish skirmish
