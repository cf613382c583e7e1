.macro put place, value
  SetValue place, value
.end
