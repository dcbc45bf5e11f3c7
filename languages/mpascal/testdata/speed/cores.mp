PROGRAM Cores;
ARCHITECTURE SHARED(p);
CONST n = 1000; p = 512;
VAR sums: ARRAY [1..2] OF INTEGER; k: INTEGER;
PROCEDURE Walk(VAR sum: INTEGER);
VAR i, x: INTEGER;
BEGIN
  WHILE i < n DO BEGIN x := (x + i) AND 1023; i := i + 1 END;
  sum := x
END;
BEGIN
  FORALL k := 1 TO 2 DO Walk(sums[k]);
  WRITELN(sums[1] + sums[2])
END.
