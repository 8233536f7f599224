-- The subcommands of :Shaderlens.

local M = {}

---@type table<string, { to: string, library: string? }>
local host_languages = {
  c = { to = 'c' },
  cpp = { to = 'cpp' },
  csharp = { to = 'csharp' },
  glam = { to = 'rust', library = 'glam' },
  glm = { to = 'cpp', library = 'glm' },
  rust = { to = 'rust' },
  typescript = { to = 'typescript' },
}

---@param problem string
local function warn(problem)
  vim.notify('shaderlens: ' .. problem, vim.log.levels.WARN)
end

---@param set table<string, any>
---@return string[]
local function sorted_keys(set)
  return vim.fn.sort(vim.tbl_keys(set))
end

---@param client vim.lsp.Client
---@param method string
---@param parameters table
---@param use fun(result: table)
local function request(client, method, parameters, use)
  client:request('shaderlens/' .. method, parameters, function(problem, result)
    if problem then
      warn(problem.message)
    else
      use(result)
    end
  end)
end

--- Uses the value that was typed, or the only one there is, or asks.
---@param what string
---@param values string[]
---@param typed string?
---@param use fun(value: string)
local function choose(what, values, typed, use)
  if typed and not vim.list_contains(values, typed) then
    warn(('there is no %s `%s`; choose from %s'):format(what, typed, table.concat(values, ', ')))
  elseif typed or #values == 1 then
    use(typed or values[1])
  else
    vim.ui.select(values, { prompt = 'Select the ' .. what }, function(value)
      if value then
        use(value)
      end
    end)
  end
end

---@param text string
---@param if_empty string
local function show(text, if_empty)
  local lines = vim.split(text, '\n', { trimempty = true })
  if #lines == 0 then
    warn(if_empty)
  else
    vim.lsp.util.open_floating_preview(lines, '', { focus_id = 'shaderlens', wrap = false })
  end
end

---@param client vim.lsp.Client
---@return lsp.TextDocumentPositionParams
local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

---@return { textDocument: lsp.TextDocumentIdentifier }
local function document()
  return { textDocument = vim.lsp.util.make_text_document_params() }
end

--- Yanks the struct at a place as host code.
---@param client vim.lsp.Client
---@param place lsp.TextDocumentPositionParams
---@param language string?
function M.copy(client, place, language)
  request(client, 'layout', place, function(layout)
    if #layout.structs == 0 then
      return warn('put the cursor in a struct')
    end
    local all_rules = vim.tbl_map(function(struct)
      return struct.rules
    end, layout.structs)
    choose('layout', all_rules, nil, function(rules)
      choose('host language', sorted_keys(host_languages), language, function(name)
        request(client, 'emit', vim.tbl_extend('error', place, host_languages[name], { rules = rules }), function(code)
          vim.fn.setreg('"', code.text, 'l')
          if vim.fn.has('clipboard') == 1 then
            vim.fn.setreg('+', code.text, 'l')
          end
          vim.notify(('Yanked %s as %s'):format(layout.structs[1].name, name))
        end)
      end)
    end)
  end)
end

---@alias shaderlens.Subcommand fun(client: vim.lsp.Client, argument: string?)

local default = 'default'

---@param client vim.lsp.Client
---@param key string
---@param value any
local function configure(client, key, value)
  local current = client.settings.shaderlens or client.config.init_options or {}
  client.settings.shaderlens = vim.tbl_extend('force', current, { [key] = value })
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
end

---@param key 'target'|'variant'
---@return shaderlens.Subcommand
local function setter(key)
  return function(client, typed)
    request(client, 'variants', document(), function(state)
      if #state[key .. 's'] == 0 then
        return warn(('there are no %ss; name some in shaderlens.toml'):format(key))
      end
      choose(key, vim.list_extend({ default }, state[key .. 's']), typed, function(value)
        configure(client, key, value == default and vim.NIL or value)
        vim.notify(('The %s is now %s'):format(key, value))
      end)
    end)
  end
end

---@type table<string, shaderlens.Subcommand>
local subcommands = {
  layout = function(client, rules)
    request(client, 'layout', vim.tbl_extend('error', cursor(client), { rules = rules }), function(at_cursor)
      if #at_cursor.structs > 0 then
        return show(at_cursor.text, 'the struct has no layout')
      end
      request(client, 'layout', vim.tbl_extend('error', document(), { rules = rules }), function(all)
        show(all.text, 'this file has no struct')
      end)
    end)
  end,
  view = function(_, rules)
    require('shaderlens.view').open(rules)
  end,
  expand = function(client)
    request(client, 'expand', cursor(client), function(result)
      show(result.text, 'this expands to nothing')
    end)
  end,
  compiler = function(client)
    request(client, 'compilerOutput', document(), function(result)
      show(result.text, 'the compiler printed nothing')
    end)
  end,
  bindings = function(client)
    request(client, 'bindings', document(), function(result)
      show(result.text, 'this file binds no resources')
    end)
  end,
  copy = function(client, language)
    M.copy(client, cursor(client), language)
  end,
  config = function(client)
    request(client, 'compilation', document(), function(result)
      show(result.text, 'this file is no shader')
    end)
  end,
  includer = function(client, typed)
    request(client, 'compilation', document(), function(result)
      if #result.includers == 0 then
        return warn('no file includes this one')
      end
      choose('includer', result.includers, typed, function(path)
        local chosen = vim.list_extend({ path }, vim.tbl_get(client.settings, 'shaderlens', 'includers') or {})
        configure(client, 'includers', chosen)
      end)
    end)
  end,
  target = setter('target'),
  variant = setter('variant'),
}

---@return vim.lsp.Client?
local function attached_client()
  return vim.lsp.get_clients({ name = 'shaderlens', bufnr = 0 })[1]
end

---@param arguments string[]
function M.run(arguments)
  choose('subcommand', sorted_keys(subcommands), arguments[1], function(name)
    local client = attached_client()
    if client then
      subcommands[name](client, arguments[2])
    else
      warn('the server is not attached to this buffer; see :checkhealth shaderlens')
    end
  end)
end

---@param subcommand string?
---@return string[]
local function candidates(subcommand)
  local client = attached_client()
  if client and (subcommand == 'target' or subcommand == 'variant') then
    local reply = client:request_sync('shaderlens/variants', document())
    return vim.list_extend({ default }, vim.tbl_get(reply or {}, 'result', subcommand .. 's') or {})
  end
  return sorted_keys(subcommand == 'copy' and host_languages or not subcommand and subcommands or {})
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates(line:match('^%s*%S+%s+(%S+)%s')))
end

return M
