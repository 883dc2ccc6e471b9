" Not `setfiletype`, and not the name skill: Vim has its own skill type, for an unrelated language.
autocmd BufNewFile,BufRead *.skill set filetype=skirmish
