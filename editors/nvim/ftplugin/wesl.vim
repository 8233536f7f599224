runtime! ftplugin/wgsl.vim
