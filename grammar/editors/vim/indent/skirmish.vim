" Indents Skirmish scripts: one level inside brackets, and one for the later lines of a long step.
if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=SkirmishIndent(v:lnum) indentkeys=0{,0},0),0=then,0=else,0=\"\"\",!^F,o,O
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

let s:unfinished = '\v([-+*/,=:<>]|\.\.|<%(then|else|and|or|not|is|has|wields|knows|in|where|within|of))$'

function! s:Group(line, column) abort
  return synIDattr(synID(a:line, a:column, 0), 'name')
endfunction

function! s:InText() abort
  return s:Group(line('.'), col('.')) =~# 'String\|Comment'
endfunction

" A line with its strings emptied and its comment removed.
function! s:Code(line) abort
  let code = substitute(getline(a:line), '"\%(\\.\|[^"\\]\)*"', '""', 'g')
  return trim(substitute(code, '\%(#\|//\).*', '', ''))
endfunction

function! s:PreviousCode(line) abort
  let line = prevnonblank(a:line - 1)
  while line > 0 && s:Code(line) ==# ''
    let line = prevnonblank(line - 1)
  endwhile
  return line
endfunction

" The line of the innermost bracket that is still open at the start of this one, or 0.
function! s:Opener(line) abort
  call cursor(a:line, 1)
  return searchpair('[{(]', '', '[})]', 'bnW', 's:InText()')
endfunction

function! s:Continues(line) abort
  let code = s:Code(a:line)
  if code =~# '^{' || code =~# '^else\>.*{' || code ==# 'else'
    return 0
  endif
  return code =~# '^\%(then\|else\)\>' || s:Code(s:PreviousCode(a:line)) =~# s:unfinished
endfunction

function! s:StepStart(line) abort
  let line = a:line
  while s:PreviousCode(line) > 0 && s:Continues(line)
    let line = s:PreviousCode(line)
  endwhile
  return line
endfunction

" The rows of a map keep their layout; only a new row, or the closing quotes, are placed.
function! s:IndentInLongString(line, quotes) abort
  if getline(a:line) =~# '^\s*"""'
    return indent(a:quotes)
  endif
  return a:line == a:quotes + 1 && getline(a:line) !~# '\S' ? indent(a:quotes) + shiftwidth() : -1
endfunction

function! SkirmishIndent(line) abort
  let quotes = filter(range(1, a:line - 1), 'count(getline(v:val), ''"""'') % 2 && s:Code(v:val) =~# ''"""''')
  if len(quotes) % 2
    return s:IndentInLongString(a:line, quotes[-1])
  endif
  let opener = s:Opener(a:line)
  let in_parentheses = opener && s:Code(opener) =~# '([^{]*$' && s:Code(opener) !~# '{[^}]*$'
  let outer = opener == 0 ? -shiftwidth() : indent(in_parentheses ? opener : s:StepStart(opener))
  if s:Code(a:line) =~# '^[})]'
    return max([outer, 0])
  endif
  return outer + shiftwidth() * (!in_parentheses && s:Continues(a:line) ? 2 : 1)
endfunction
