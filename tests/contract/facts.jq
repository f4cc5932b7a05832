# Turns each file NAME.types, NAME.shape or NAME.whole into lines of "NAME PATH FACT". A fact is KEY:TYPE or KEY=VALUE.

def unspaced: split(" ") | join("\\u0020");

def literal:
  if type == "number" then (if . == floor then . else . * 1e9 | round / 1e9 end | tojson)
  elif type == "array" then "[" + (map(literal) | join(",")) + "]"
  else tojson | reduce ($aliases | to_entries[]) as $alias (.; split($alias.value) | join($alias.key)) | unspaced
  end;

# Of a shape, only the enumerated words and the planted truth keep their values.
def keeps_value($key; $path):
  type == "boolean"
  or ((input_filename | endswith(".shape"))
      and ($key | IN("schema", "outcome", "verdict", "direction", "blame", "state", "kind", "event", "by", "better", "unit",
                 "metric", "format", "backend", "commit", "suspects", "fixed_by", "toolchain", "toolchain_suspects",
                 "ratio", "columns"))
      # Which commits a search builds on its way is no promise.
      and ($path | [contains("measured", "profile", "evidence", "kept", "removed")] | any | not));

def shape($path):
  to_entries[] | .key as $key | .value
  | def fact($name):
      if type == "object" then shape("\($path).\($name)")
      elif type == "array" then "\($path). \($name):array", (.[] | fact($name + "[]"))
      elif type != "null" and keeps_value($key; $path) then "\($path). \($name)=\(literal)"
      else "\($path). \($name):\(type)"
      end;
    fact($key | unspaced);

# Every value in its place. A job's summary is worded when it is shown.
def whole($path):
  to_entries[] | .key as $key | .value
  | def fact($name):
      if type == "object" then whole("\($path).\($name)")
      elif type == "array" and any(type == "object" or type == "array") then
        "\($path). \($name)#=\(length)", (to_entries[] | .key as $index | .value | fact("\($name)[\($index)]"))
      elif $key == "summary" then "\($path). \($name):\(type)"
      else "\($path). \($name)=\(literal)"
      end;
    fact($key | unspaced);

inputs
| (input_filename | split("/")[-1] | split(".")) as [$name, $depth]
| $name + " " + (if $depth == "whole" then whole("") else shape("") end)
