(* Multiple broadcast: each processor has n keys, and all end with all of them. What each holds doubles in each round. *)
PROGRAM Multibroadcast;
ARCHITECTURE HYPERCUBE(d);
CONST n = 4; d = 4; last = 1 SHL d - 1;
TYPE block = ARRAY [1..n] OF INTEGER;
VAR edge: ARRAY [0..last, 1..d] OF CHANNEL OF block;
    checksums: ARRAY [0..last] OF INTEGER;
    i, agreeing: INTEGER;

FUNCTION Key(i: INTEGER): INTEGER;
BEGIN Key := (i * i * 31 + i * 7919) MOD 10007 END;

PROCEDURE Node(me: INTEGER; VAR answer: INTEGER);
VAR all: ARRAY [0..last] OF block; j, k, held, first, checksum: INTEGER;
BEGIN
  FOR j := 1 TO n DO all[me, j] := Key(me * n + j);
  FOR k := 1 TO d DO
  BEGIN
    held := 1 SHL (k - 1);
    first := me - me MOD held;
    FOR j := first TO first + held - 1 DO edge[me XOR held, k] := all[j];
    first := first XOR held;
    FOR j := first TO first + held - 1 DO all[j] := edge[me, k]
  END;
  checksum := 0;
  FOR k := 0 TO last DO
    FOR j := 1 TO n DO checksum := checksum + (k * n + j) * all[k, j];
  answer := checksum
END;

BEGIN
  FORALL i := 0 TO last DO (@i PORT edge[i]) Node(i, checksums[i]);
  agreeing := 0;
  FOR i := 0 TO last DO agreeing := agreeing + ORD(checksums[i] = checksums[0]);
  WRITELN('checksum ', checksums[0], ' on ', agreeing, ' processors')
END.
