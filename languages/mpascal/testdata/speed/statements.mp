(* Each turn is four assignments and an IF, and cannot run as a vector. *)
PROGRAM Statements;
CONST n = 1000;
VAR i, x, y, odds: INTEGER;
BEGIN
  WHILE i < n DO
  BEGIN
    x := x + i;
    y := x - y;
    IF y > i THEN odds := odds + 1 ELSE odds := odds - 1;
    i := i + 1
  END;
  WRITELN(x, ' ', y, ' ', odds)
END.
