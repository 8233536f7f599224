-- Neovim already knows .wgsl, and .slang as `shaderslang` (its `slang` is the unrelated S-Lang).
vim.filetype.add({
  extension = { wesl = 'wesl', hlsl = 'hlsl', hlsli = 'hlsl', fxh = 'hlsl', slangh = 'shaderslang', spvasm = 'spvasm', shader = 'shaderlab' },
})

if vim.g.loaded_shaderlens then
  return
end
vim.g.loaded_shaderlens = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('shaderlens needs Neovim 0.11 or later', vim.log.levels.ERROR)
  return
end

vim.lsp.enable('shaderlens')

vim.api.nvim_create_user_command('Shaderlens', function(command)
  require('shaderlens.commands').run(command.fargs)
end, {
  nargs = '+',
  desc = 'Layouts, bindings, host code, the target and the variant',
  complete = function(lead, line)
    return require('shaderlens.commands').complete(lead, line)
  end,
})
