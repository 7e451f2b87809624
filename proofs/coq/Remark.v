(** The closing Remark fails. Each part of the axis has a worst prior of its own, and the whole has only one. *)

Require Import Infogap.Tactics Infogap.Supremum Infogap.Examples.

Definition lead x := x * (x - 3 / 4) * (1 - x) * (8 + 25 * x) / 16.
Definition lead' x := - 25 / 4 * x ^ 3 + 429 / 64 * x ^ 2 - 19 / 32 * x - 3 / 8.
Definition F1 x := x - lead x.
Definition F2 x := x + lead x.
Definition p1 x := 1 - lead' x.
Definition p2 x := 1 + lead' x.

Lemma lead'_is_small t : 0 < t < 1 -> -1 < lead' t < 1.
Proof.
  intros range.
  assert (0 <= (t - 2 / 3) ^ 2 * t) by (apply Rmult_le_pos; [apply pow2_ge_0 | lra]).
  assert (0 <= t ^ 2 * (1 - t)) by (apply Rmult_le_pos; [apply pow2_ge_0 | lra]).
  unfold lead'.
  split; nra.
Qed.

Lemma first : polynomial_density F1 p1.
Proof.
  pose proof lead'_is_small as small.
  unfold F1, p1, lead, lead' in *.
  split; [intros x; split; auto_derive; auto; field | split; field |].
  intros t t_in%small; lra.
Qed.

Lemma second : polynomial_density F2 p2.
Proof.
  pose proof lead'_is_small as small.
  unfold F2, p2, lead, lead' in *.
  split; [intros x; split; auto_derive; auto; field | split; field |].
  intros t t_in%small; lra.
Qed.

Lemma at_the_split : F1 (3 / 4) = 3 / 4 /\ F2 (3 / 4) = 3 / 4.
Proof.
  unfold F1, F2, lead.
  split; field.
Qed.

Notation below := (α_below F1 F2 (3 / 4) (1 / 2) (1 / 2) (93 / 500) (3 / 4)).
Notation above := (α_above F1 F2 (3 / 4) (1 / 2) (1 / 2) (93 / 500) (3 / 4)).
Notation whole := (α_whole F1 F2 (3 / 4) (1 / 2) (1 / 2) (93 / 500)).

(** In the lower part, 2/5 is tight at the prior 53/100, where every other threshold fails. *)
Lemma best_below s : 0 < s <= 3 / 4 -> (below s <= below (2 / 5))%ext.
Proof.
  intros range.
  destruct (Req_dec s (2 / 5)) as [-> | differs]; [apply Rbar_le_refl |].
  assert (0 < (5 * s - 2) ^ 2 * (237 + 315 * s - 500 * s ^ 2)) by (apply Rmult_lt_0_compat; [apply pow2_gt_0 |]; nra).
  unfold α_below.
  destruct at_the_split as [-> ->].
  apply Rbar_lt_le, tight_beats with (Q := 53 / 100); unfold uphill, risk, F1, F2, lead; lra.
Qed.

(** In the upper part, 4/5 is tight at the prior 31/50. *)
Lemma best_above t : 3 / 4 <= t -> (above t <= above (4 / 5))%ext.
Proof.
  intros range.
  destruct (Req_dec t (4 / 5)) as [-> | differs]; [apply Rbar_le_refl |].
  assert (0 < (5 * t - 4) ^ 2 * (500 * t ^ 2 + 85 * t - 89)) by (apply Rmult_lt_0_compat; [apply pow2_gt_0 |]; nra).
  unfold α_above.
  destruct at_the_split as [-> ->].
  apply Rbar_lt_le, tight_beats with (Q := 31 / 50); unfold uphill, risk, F1, F2, lead; lra.
Qed.

(** Together they fail at the prior 59/100, which the cuts 1/2 and 5/6 get past. *)
Lemma better_together : (whole (2 / 5) (4 / 5) < whole (1 / 2) (5 / 6))%ext.
Proof.
  apply (Rbar_lt_le_trans _ (Rabs (59 / 100 - 3 / 4) / (3 / 4))).
  - apply fails; unfold risk, F1, F2, lead; lra.
  - apply robustness_at_least; [cases |].
    intros P1 (_ & _ & near).
    unfold F1, F2, lead.
    cases.
Qed.

Theorem remark_fails : ~ remark_statement.
Proof.
  intros claim.
  apply (Rbar_lt_not_le _ _ better_together).
  pose proof at_the_split.
  apply (claim unit_interval p1 p2) with (m := 3 / 4); clear claim; confirm.
  - exact (polynomial_densities first second).
  - exact (polynomial_positivity first second).
  - exact (has_cdf first).
  - exact (has_cdf second).
  - intros s s_in%in_unit before.
    apply best_below; lra.
  - intros t _.
    apply best_above.
Qed.
