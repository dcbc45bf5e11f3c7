(* Broadcast in two phases: processor 0 deals out its n keys, and then each processor sends its share to all. *)
PROGRAM Broadcast;
ARCHITECTURE FULLCONNECT(p);
CONST n = 256; p = 8; last = p - 1; share = (n + last) DIV p;
TYPE part = RECORD owner: INTEGER; keys: ARRAY [1..share] OF INTEGER END;
VAR dealt, spread: ARRAY [0..last] OF CHANNEL OF part;
    checksums: ARRAY [0..last] OF INTEGER;
    i, agreeing: INTEGER;

FUNCTION Key(i: INTEGER): INTEGER;
BEGIN Key := (i * i * 31 + i * 7919) MOD 10007 END;

PROCEDURE Node(me: INTEGER; VAR answer: INTEGER);
VAR x: part; j, k, checksum: INTEGER;
BEGIN
  IF me = 0 THEN
    FOR k := 0 TO last DO
    BEGIN
      x.owner := k;
      FOR j := 1 TO share DO
        IF k * share + j <= n THEN x.keys[j] := Key(k * share + j) ELSE x.keys[j] := 0;
      dealt[k] := x
    END;
  x := dealt[me];
  FOR k := 0 TO last DO spread[(me + k) MOD p] := x;
  checksum := 0;
  FOR k := 0 TO last DO
  BEGIN
    x := spread[me];
    WITH x DO
      FOR j := 1 TO share DO checksum := checksum + (owner * share + j) * keys[j]
  END;
  answer := checksum
END;

BEGIN
  FORALL i := 0 TO last DO (@i PORT dealt[i]; spread[i]) Node(i, checksums[i]);
  agreeing := 0;
  FOR i := 0 TO last DO agreeing := agreeing + ORD(checksums[i] = checksums[0]);
  WRITELN('checksum ', checksums[0], ' on ', agreeing, ' processors')
END.
