-- A side window with the layout of the struct at the cursor, alone or beside that under other rules.

local M = {}

---@class shaderlens.Member
---@field name string
---@field type string
---@field offset integer
---@field size integer
---@field members shaderlens.Member[]
---@field location lsp.Location|vim.NIL|nil

---@class shaderlens.Struct
---@field name string
---@field rules string
---@field size integer|vim.NIL
---@field members shaderlens.Member[]

---@class shaderlens.Row
---@field path string
---@field offset integer
---@field size integer

local WIDTH = 64
local namespace = vim.api.nvim_create_namespace('shaderlens.view')

---@type { window: integer, buffer: integer, rules: string?, asked: integer }?
local view

--- Nested members too, with their offsets from the start of the outermost struct.
---@param members shaderlens.Member[]
---@param prefix string
---@param start integer
---@return shaderlens.Row[]
local function flatten(members, prefix, start)
  local rows = {}
  for _, member in ipairs(members) do
    table.insert(rows, { path = prefix .. member.name, offset = start + member.offset, size = member.size })
    vim.list_extend(rows, flatten(member.members, prefix .. member.name .. '.', start + member.offset))
  end
  return rows
end

--- One table for two layouts of a struct. A row that differs starts with `!`.
---@param own shaderlens.Struct
---@param other shaderlens.Struct
---@return string[]
local function comparison(own, other)
  ---@param row shaderlens.Row?
  ---@return string
  local function cell(row)
    return row and ('%d, size %d'):format(row.offset, row.size) or 'none'
  end
  ---@param struct shaderlens.Struct
  ---@return string
  local function total(struct)
    return struct.size == vim.NIL and 'unknown' or ('size %d'):format(struct.size)
  end
  local others = {}
  for _, row in ipairs(flatten(other.members, '', 0)) do
    others[row.path] = row
  end
  local lines = { ('  %-18s %-18s %s'):format(own.rules, other.rules, own.name) }
  local function add(left, right, name)
    table.insert(lines, ('%s %-18s %-18s %s'):format(left == right and ' ' or '!', left, right, name))
  end
  for _, row in ipairs(flatten(own.members, '', 0)) do
    add(cell(row), cell(others[row.path]), row.path)
  end
  add(total(own), total(other), '(the whole)')
  return lines
end

---@param struct shaderlens.Struct
---@param line integer
---@return string?
local function member_on(struct, line)
  local member = vim.iter(struct.members):find(function(it)
    return type(it.location) == 'table' and it.location.range.start.line == line
  end)
  return member and member.name
end

--- Marks the rows that differ, and puts the window's cursor on the first row of `member`.
---@param lines string[]
---@param member string?
local function draw(lines, member)
  if not (view and vim.api.nvim_win_is_valid(view.window)) then
    return
  end
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, lines)
  vim.bo[view.buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
  local current
  for number, line in ipairs(lines) do
    if vim.startswith(line, '!') then
      vim.api.nvim_buf_set_extmark(view.buffer, namespace, number - 1, 0, { line_hl_group = 'DiffChange' })
    end
    local holds_member = member and number > 1 and (line .. ' '):find(' ' .. member .. ' ', 1, true)
    current = current or holds_member and number or nil
  end
  vim.api.nvim_win_set_cursor(view.window, { current or 1, 0 })
end

--- Outside a struct, the last one stays.
local function refresh()
  local client = vim.lsp.get_clients({ name = 'shaderlens', bufnr = 0 })[1]
  if not (client and view) then
    return
  end
  view.asked = view.asked + 1
  local asked, rules = view.asked, view.rules
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  ---@param parameters table
  ---@param use fun(struct: shaderlens.Struct, text: string)
  local function ask(parameters, use)
    client:request('shaderlens/layout', parameters, function(problem, result)
      if not view or view.asked ~= asked then
        return
      elseif problem then
        draw({ problem.message })
      elseif #result.structs > 0 then
        use(result.structs[1], result.text)
      end
    end)
  end
  ask(place, function(own, text)
    local member = member_on(own, place.position.line)
    if not rules then
      return draw(vim.split(text, '\n', { trimempty = true }), member)
    end
    ask(vim.tbl_extend('error', place, { rules = rules }), function(other)
      draw(comparison(own, other), member)
    end)
  end)
end

local function open_window()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].filetype = 'shaderlens-view'
  local window = vim.api.nvim_open_win(buffer, false, { split = 'right', width = WIDTH, style = 'minimal' })
  vim.wo[window].wrap = false
  vim.wo[window].cursorline = true
  view = { window = window, buffer = buffer, asked = 0 }
  draw({ 'Put the cursor in a struct.' })
  local group = vim.api.nvim_create_augroup('shaderlens.view', {})
  local moves = { 'BufEnter', 'CursorMoved', 'CursorMovedI', 'DiagnosticChanged', 'TextChanged' }
  vim.api.nvim_create_autocmd(moves, { group = group, callback = refresh })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      view = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

---@param rules string? Those to compare with.
function M.open(rules)
  if not view then
    open_window()
  end
  assert(view).rules = rules
  refresh()
end

return M
