(* A barrier of two locks that others open, and frames that outlive their routines. *)
PROGRAM Barriers;
ARCHITECTURE SHARED(2);
CONST n = 5;
VAR arrival, departure: SPINLOCK; count, i: INTEGER;
    a, b: ARRAY [1..n] OF INTEGER;
    go, results: CHANNEL OF INTEGER;

PROCEDURE Barrier;
BEGIN
  LOCK(arrival);
  count := count + 1;
  IF count < n THEN UNLOCK(arrival) ELSE UNLOCK(departure);
  LOCK(departure);
  count := count - 1;
  IF count > 0 THEN UNLOCK(departure) ELSE UNLOCK(arrival)
END;

PROCEDURE Leave(x: INTEGER);
VAR kept: INTEGER;
BEGIN kept := 10 * x; FORK results := go * kept END;

FUNCTION Fib(k: INTEGER): INTEGER;
VAR x, y: INTEGER;
BEGIN
  IF k < 2 THEN Fib := k
  ELSE BEGIN FORK x := Fib(k - 1); y := Fib(k - 2); JOIN; Fib := x + y END
END;

BEGIN
  LOCK(departure);
  FORALL i := 1 TO n DO
    VAR round: INTEGER;
    BEGIN
      a[i] := i;
      FOR round := 1 TO 3 DO
      BEGIN Barrier; b[i] := a[i MOD n + 1]; Barrier; a[i] := 2 * b[i] END
    END;
  FOR i := 1 TO n DO WRITE(a[i]:3);
  FOR i := 1 TO 3 DO Leave(i);
  FOR i := 4 TO 5 DO VAR own: INTEGER; BEGIN own := own + 100 * i; FORK results := go * own END;
  FOR i := 1 TO 5 DO go := 1;
  WRITELN(results + results + results + results + results:5);
  FOR i := 1 TO 5 DO JOIN;
  WRITELN(Fib(2))
END.
