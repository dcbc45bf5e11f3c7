(* All n children are alive at once: none ends before the last has started. *)
PROGRAM Processes;
CONST n = 1000;
VAR started, gate: CHANNEL OF INTEGER; a: ARRAY [1..n] OF INTEGER; i, k, sum: INTEGER;
BEGIN
  FORK FORALL i := 1 TO n DO BEGIN started := 1; a[i] := gate END;
  FOR k := 1 TO n DO sum := sum + started;
  FOR k := 1 TO n DO gate := 1;
  JOIN;
  FOR k := 1 TO n DO sum := sum + a[k];
  WRITELN(sum)
END.
