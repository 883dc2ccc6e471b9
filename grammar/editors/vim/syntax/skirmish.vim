" Highlights Skirmish scripts. Most keywords are free as names, so they are matched only where they can be keywords.
if exists('b:current_syntax')
  finish
endif

let s:name = '[[:keyword:]]+'
let s:step_start = '%(%(^|[{;]|<override|<host)\s*)@80<='

function! s:Words(group, before, words, after, ...) abort
  let pattern = '\v' . a:before . '<%(' . join(split(a:words), '|') . ')>' . a:after
  execute 'syntax match' a:group '/' . pattern . '/' join(a:000)
endfunction

syntax case match
syntax sync fromstart

syntax keyword skirmishControl if then else for until
syntax keyword skirmishWord and or not in to from at as by of where within let var any
syntax keyword skirmishVariable self target it
syntax keyword skirmishConstant true false nobody success failure

" Where two patterns start at the same place, the later one wins.
syntax match skirmishOperator /[-+*/=<>%]\|!=\|\.\./
syntax match skirmishNumber /\v<%(\d[0-9_]*%(\.\d[0-9_]*)?s?|%(\d[0-9_]*)?d\d[0-9_]*%(k[hl]\d+)?)>%(\%|!%(\=[^=])@!)?/
call s:Words('skirmishVariable', '', 'units allies enemies fallen level stacks source dealt amount cause', '')
call s:Words('skirmishVariable', '', 'this cells benched next', '')
call s:Words('skirmishConstant', '', 'alive defeated ally enemy unlimited nothing', '')
call s:Words('skirmishWord', '', 'turn turns round rounds second seconds toward away early late', '')
call s:Words('skirmishWord', '', 'is has wields knows', '', 'nextgroup=skirmishPlainName skipwhite')
call s:Words('skirmishWord', '', 'on', '')
call s:Words('skirmishFunction', '', s:name, '\(@=')

let s:not_a_name = '%(\s*[:,)])@!'
call s:Words('skirmishControl', '', 'combined sequential first chance choose repeat try', s:not_a_name)
call s:Words('skirmishVerb', '', 'require say expect measure cancel modify', s:not_a_name)
call s:Words('skirmishVerb', '', 'damage heal apply remove revive combat counter unequip move push fight wait',
      \ s:not_a_name)
call s:Words('skirmishVerb', '', 'cast follow learn train level_up give summon win equip trade drop use become',
      \ s:not_a_name, 'nextgroup=skirmishPlainName skipwhite')

" These are free as names even at the start of a line, as in `draw = 3`.
let s:goes_on = '%(\s+[[:keyword:]({])@='
call s:Words('skirmishControl', '', 'decide', s:goes_on)
call s:Words('skirmishVerb', '', 'put take draw wear refresh forget place lay redirect hasten join bench deploy',
      \ s:goes_on)

call s:Words('skirmishDeclaration', s:step_start, 'override host import rules test', '%(\s*:)@!')
call s:Words('skirmishDeclaration', s:step_start,
      \ 'const func tag stat pool pile table role kind item class unit status terrain skill tactic encounter team on',
      \ '%(\s+[[:keyword:]])@=', 'nextgroup=skirmishName skipwhite')

call s:Words('skirmishProperty', s:step_start . '\d@!', s:name, '%(\s*:)@=', 'nextgroup=skirmishNameList')

execute 'syntax match skirmishName /\v' . s:name . '%(\s*,\s*' . s:name . ')*/ contained'
call s:Words('skirmishPlainName', '%(%(not|any|self|target|it|nobody|alive|defeated|ally|enemy)>)@!', s:name, '',
      \ 'contained')
execute 'syntax match skirmishMember /\v\.@1<!\.\d@!' . s:name . '/'
syntax match skirmishNameList /\v%(<%(skills|needs|prevents|tags|items))@8<=:[[:keyword:], ]*/ contained
      \ contains=skirmishNumber

syntax match skirmishEscape /\\["\\n]/ contained
syntax region skirmishString start=/"/ skip=/\\./ end=/"/ end=/$/ contains=skirmishEscape,@Spell
syntax region skirmishLongString start=/"""/ end=/"""/
syntax match skirmishComment /\%(#\|\/\/\).*/ contains=@Spell

highlight default link skirmishComment Comment
highlight default link skirmishConstant Constant
highlight default link skirmishControl Conditional
highlight default link skirmishDeclaration Structure
highlight default link skirmishEscape SpecialChar
highlight default link skirmishFunction Function
highlight default link skirmishLongString String
highlight default link skirmishName Identifier
highlight default link skirmishNumber Number
highlight default link skirmishOperator Operator
highlight default link skirmishProperty PreProc
highlight default link skirmishString String
highlight default link skirmishVariable Special
highlight default link skirmishVerb Statement
highlight default link skirmishWord Keyword

let b:current_syntax = 'skirmish'
