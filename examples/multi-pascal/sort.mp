(* Insertion sort in a pipeline: each stage keeps the least key that it sees, and passes the rest on. *)
PROGRAM Sort;
ARCHITECTURE LINE(n + 1);
CONST n = 63;
VAR pipe: ARRAY [1..n] OF CHANNEL OF INTEGER;
    sorted: ARRAY [1..n] OF INTEGER;
    i, checksum: INTEGER;

FUNCTION Key(i: INTEGER): INTEGER;
BEGIN Key := (i * i * 31 + i * 7919) MOD 10007 END;

PROCEDURE Stage(me: INTEGER; VAR kept: INTEGER);
VAR least, item, k: INTEGER;
BEGIN
  least := pipe[me];
  FOR k := 1 TO n - me DO
  BEGIN
    item := pipe[me];
    IF item < least THEN BEGIN pipe[me + 1] := least; least := item END
    ELSE pipe[me + 1] := item
  END;
  kept := least
END;

BEGIN
  FORK FOR i := 1 TO n DO pipe[1] := Key(i);
  FORALL i := 1 TO n DO (@i PORT pipe[i]) Stage(i, sorted[i]);
  checksum := 0;
  FOR i := 1 TO n DO checksum := checksum + i * sorted[i];
  WRITELN('checksum ', checksum)
END.
