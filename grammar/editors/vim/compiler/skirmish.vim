" :make checks the current script and lists its errors and warnings.
let current_compiler = 'skirmish'

CompilerSet makeprg=skirmish\ check\ --color=never\ %:S
CompilerSet errorformat=%f:%l:%c:\ %trror:\ %m,%f:%l:%c:\ %tarning:\ %m,%-G%.%#

" Skirmish counts columns in characters, and Vim in bytes.
function! s:CountBytes() abort
  let entries = getqflist()
  for entry in filter(copy(entries), 'v:val.valid && v:val.col > 0 && filereadable(bufname(v:val.bufnr))')
    let text = get(readfile(bufname(entry.bufnr)), entry.lnum - 1, '')
    let entry.col = max([byteidxcomp(text, entry.col - 1) + 1, entry.col])
  endfor
  call setqflist([], 'r', {'items': entries})
endfunction

augroup skirmish_compiler
  autocmd!
  autocmd QuickFixCmdPost make if &makeprg =~# '^skirmish ' | call s:CountBytes() | endif
augroup END
