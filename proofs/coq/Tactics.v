(** The few tactics that the proofs share. *)

Require Export Lia Lra Psatz.
Require Export Infogap.Statements.

Ltac split_a_case :=
  match goal with
  | |- context [Rcase_abs ?x] => destruct (Rcase_abs x)
  | |- context [Rle_dec ?x ?y] => destruct (Rle_dec x y)
  | |- context [Rlt_dec ?x ?y] => destruct (Rlt_dec x y)
  | _ : context [Rcase_abs ?x] |- _ => destruct (Rcase_abs x)
  | _ : context [Rle_dec ?x ?y] |- _ => destruct (Rle_dec x y)
  | _ : context [Rlt_dec ?x ?y] |- _ => destruct (Rlt_dec x y)
  end.

(** Every case of each |x|, min, max and "if". Those that linear arithmetic settles are closed. *)
Ltac cases :=
  unfold is_less, is_at_most, Rabs, Rmax, Rmin in *;
  repeat (split_a_case; try lra).

(** The parts of a conjunction, with no definition unfolded on the way. *)
Ltac parts := repeat match goal with |- _ /\ _ => split end.

Lemma quotient_le x y d : 0 < d -> (x <= y / d <-> x * d <= y).
Proof.
  intros positive.
  symmetry.
  now apply Rle_div_r.
Qed.

Lemma quotient_lt x y d : 0 < d -> (x / d < y / d <-> x < y).
Proof.
  intros positive.
  rewrite Rlt_div_l by exact positive.
  replace (y / d * d) with y by (field; lra).
  reflexivity.
Qed.

(** A quotient as a number with an equation, which is how [nra] can use it. *)
Lemma name_quotient x d : d <> 0 -> exists q, x / d = q /\ x = q * d.
Proof.
  intros nonzero.
  exists (x / d).
  split; now field.
Qed.
