(* A long queue keeps its order while it grows and shrinks. *)
PROGRAM Backlog;
ARCHITECTURE SHARED(2);
TYPE item = ARRAY [1..3] OF INTEGER;
VAR c: CHANNEL OF item; x: item; i, written, wrong: INTEGER;
BEGIN
  FOR i := 1 TO 20000 DO
  BEGIN
    WHILE (written < 2 * i) AND (written < 20000) DO BEGIN written := written + 1; x[3] := written; c := x END;
    x := c;
    IF x[3] <> i THEN wrong := wrong + 1
  END;
  WRITELN(wrong, ' ', c?)
END.
