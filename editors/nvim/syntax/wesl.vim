if exists('b:current_syntax')
  finish
endif

runtime! syntax/wgsl.vim
syntax keyword weslImport import as package super
highlight default link weslImport Include

let b:current_syntax = 'wesl'
