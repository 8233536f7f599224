local buffers = require('shaderlens.buffers')

---@type vim.lsp.Config
return {
  cmd = { 'shaderlens', 'lsp' },
  filetypes = buffers.filetypes,
  capabilities = { experimental = { shaderlensCopyAs = true, shaderlensExpand = true } },

  root_dir = function(buffer, start_in)
    local root = buffers.root(buffer)
    if root then
      start_in(root)
    end
  end,

  before_init = function(parameters, config)
    parameters.initializationOptions = vim.tbl_get(config, 'settings', 'shaderlens') or config.init_options
    -- An edit in one buffer can change another's diagnostics, which a client that pulls them would not hear of.
    parameters.capabilities.textDocument.diagnostic = nil
  end,

  on_init = function(client)
    buffers.only_check_companions(client)
    buffers.attach_open_companions(client)
  end,

  commands = {
    ['shaderlens.expand'] = function()
      require('shaderlens.commands').run({ 'expand' })
    end,
    ['shaderlens.copyAs'] = function(command, context)
      local uri, position = unpack(command.arguments)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require('shaderlens.commands').copy(client, { textDocument = { uri = uri }, position = position })
    end,
  },
}
