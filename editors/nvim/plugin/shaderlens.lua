-- Neovim already knows .wgsl, and .slang as `shaderslang` (its `slang` is the unrelated S-Lang).
vim.filetype.add({
  extension = { wesl = 'wesl', hlsl = 'hlsl', hlsli = 'hlsl', fxh = 'hlsl', slangh = 'shaderslang', spvasm = 'spvasm', shader = 'shaderlab' },
})

-- Neovim has GLSL's syntax and most of its extensions. Those that other languages share are told by `#version`.
local function glsl_if_versioned(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 50, false) or {}) do
    if line:match('^%s*#%s*version%s+%d%d%d') then
      return 'glsl'
    end
  end
end
vim.filetype.add({
  extension = { glslh = 'glsl', glsli = 'glsl', vsh = 'glsl', fsh = 'glsl', gsh = 'glsl' },
  pattern = {
    ['.*%.[vfg]s'] = glsl_if_versioned,
    ['.*%.t[ce]s'] = glsl_if_versioned,
    ['.*%.mesh'] = glsl_if_versioned,
    ['.*%.task'] = glsl_if_versioned,
  },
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
