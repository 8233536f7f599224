if exists('b:current_syntax')
  finish
endif

" Slang extends HLSL, and Neovim has its syntax.
runtime! syntax/shaderslang.vim

let b:current_syntax = 'hlsl'
