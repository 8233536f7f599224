if exists('b:current_syntax')
  finish
endif

syntax match spvasmNumber /\v[-+!]?<(0[xX][0-9a-fA-F.]+([pP][-+]?\d+)?|\d+\.?\d*([eE][-+]?\d+)?)/
syntax match spvasmEnumerant /\v<(\h\w*|[1-3]D)>/
syntax match spvasmOpcode /\v<Op\u\w*/
syntax match spvasmType /\v<OpType\w*/
syntax match spvasmId /%[[:alnum:]_.-]\+/
syntax region spvasmString start=/"/ skip=/\\./ end=/"/
syntax match spvasmComment /;.*/ contains=@Spell

highlight default link spvasmComment Comment
highlight default link spvasmEnumerant Constant
highlight default link spvasmId Identifier
highlight default link spvasmNumber Number
highlight default link spvasmOpcode Statement
highlight default link spvasmString String
highlight default link spvasmType Type

let b:current_syntax = 'spvasm'
