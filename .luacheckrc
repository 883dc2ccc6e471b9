std = "luajit"
globals = { "vim" }
-- The benchmark's peers copy an upvalue into a local of the same name, for speed.
files["tests/bench"] = { ignore = { "431" } }
