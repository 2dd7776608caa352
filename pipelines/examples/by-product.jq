# Counts the processes of one product as one entity. It goes before etw-agg, which adds them up.
def product:
  if test("^msedge"; "i") then "Edge"
  elif test("^(MsMpEng|NisSrv|SecurityHealth)"; "i") then "Defender"
  else . end;

if .type == "sample" and .entity != null then .entity |= product else . end
