if exists('b:current_syntax')
  finish
endif

syntax keyword wgslConditional if else switch case default
syntax keyword wgslRepeat for while loop continuing
syntax keyword wgslStatement break continue discard return const_assert
syntax keyword wgslKeyword alias const fn let override struct var
syntax keyword wgslDirective diagnostic enable requires
syntax keyword wgslBoolean true false
syntax keyword wgslType bool f16 f32 f64 i32 i64 u32 u64 array binding_array atomic ptr sampler sampler_comparison

syntax match wgslFunction /\v<\h\w*\ze\s*\(/
syntax match wgslType /\v<(vec[2-4][fhiu]?|mat[2-4]x[2-4][fh]?|texture_external)>/
syntax match wgslType /\v<texture_(storage_|depth_)?(multisampled_)?([1-3]d|cube)(_array)?>/
syntax match wgslStorage /\v(<var\s*\<)@8<=[^>]*/
syntax match wgslAttribute /\v\@\s*\h\w*/
syntax match wgslNumber /\v(<\d+\.?\d*|\w@1<!\.\d+)([eE][-+]?\d+)?(l?[fiu]|h)?/
syntax match wgslNumber /\v<0[xX][0-9a-fA-F.]+([pP][-+]?\d+)?[fhiu]?/
syntax match wgslDirective /\v#(\{\w+\}|\w+(\s+if\w*)?)/
syntax region wgslString start=/"/ end=/"/ oneline

syntax keyword wgslTodo TODO FIXME contained
syntax match wgslComment +//.*+ contains=wgslTodo,@Spell
syntax region wgslBlockComment start=+/\*+ end=+\*/+ contains=wgslBlockComment,wgslTodo,@Spell
syntax sync minlines=200

highlight default link wgslAttribute PreProc
highlight default link wgslBlockComment Comment
highlight default link wgslBoolean Boolean
highlight default link wgslComment Comment
highlight default link wgslConditional Conditional
highlight default link wgslDirective PreProc
highlight default link wgslFunction Function
highlight default link wgslKeyword Keyword
highlight default link wgslNumber Number
highlight default link wgslRepeat Repeat
highlight default link wgslStatement Statement
highlight default link wgslStorage StorageClass
highlight default link wgslString String
highlight default link wgslTodo Todo
highlight default link wgslType Type

let b:current_syntax = 'wgsl'
