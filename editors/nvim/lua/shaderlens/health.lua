local M = {}

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('`%s` was not found'):format(program), {
      'Put shaderlens on PATH, or name it: vim.lsp.config("shaderlens", { cmd = { "/path/to/shaderlens", "lsp" } })',
    })
  end
  local run = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if run.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(run.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(program, run.stderr), { 'Install shaderlens again.' })
  end
end

function M.check()
  vim.health.start('shaderlens')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  local command = vim.lsp.config.shaderlens.cmd
  if type(command) == 'table' then
    check_program(command[1])
  end
  local clients = vim.lsp.get_clients({ name = 'shaderlens' })
  if #clients == 0 then
    vim.health.info('No server is running. One starts when you open a shader.')
  end
  for _, client in ipairs(clients) do
    vim.health.ok(('Serving %d buffers in %s'):format(vim.tbl_count(client.attached_buffers), client.root_dir))
  end
end

return M
