(** The closing Remark fails. Each part of the axis has a worst prior of its own, and the whole has only
    one. *)

Require Import Infogap.Tactics Infogap.Supremum Infogap.Examples.

(** Two densities 1 ± lead', whose ratio rises up to 3/8 and falls after it. *)
Definition lead x := x * (1 - x) * (8 * x - 3) * (165 - 136 * x + 16 * x ^ 2) / 600.
Definition lead' x := (- 495 + 4446 * x - 8592 * x ^ 2 + 5056 * x ^ 3 - 640 * x ^ 4) / 600.
Definition F1 x := x - lead x.
Definition F2 x := x + lead x.
Definition p1 x := 1 - lead' x.
Definition p2 x := 1 + lead' x.

Lemma lead'_changes s t :
  0 <= s < t -> t <= 1 -> exists z k, s < z < t /\ 0 < k /\ lead' t - lead' s = k * (3 - 8 * z).
Proof.
  intros order below.
  destruct (MVT_cor2 lead' (fun z => (3 - 8 * z) * (741 - 888 * z + 160 * z ^ 2) / 300) s t)
    as (z & change & between).
  - lra.
  - intros z _.
    apply is_derive_Reals.
    unfold lead'.
    auto_derive; [easy | field].
  - exists z, ((741 - 888 * z + 160 * z ^ 2) * ((t - s) / 300)).
    parts; try lra.
    clear change.
    apply Rmult_lt_0_compat; nra.
Qed.

Lemma lead'_rises s t : 0 <= s < t -> t <= 3 / 8 -> lead' s < lead' t.
Proof.
  intros order below.
  destruct (lead'_changes s t) as (z & k & between & positive & change); nra.
Qed.

Lemma lead'_falls s t : 3 / 8 <= s < t -> t <= 1 -> lead' t < lead' s.
Proof.
  intros order below.
  destruct (lead'_changes s t) as (z & k & between & positive & change); nra.
Qed.

Lemma lead'_is_small t : 0 < t < 1 -> -1 < lead' t < 1.
Proof.
  intros range.
  assert (-1 < lead' 0 /\ -1 < lead' 1 /\ 0 < lead' (3 / 8) < 1) by (unfold lead'; lra).
  pose proof (lead'_rises 0 t).
  pose proof (lead'_rises t (3 / 8)).
  pose proof (lead'_falls (3 / 8) t).
  pose proof (lead'_falls t 1).
  destruct (Req_dec t (3 / 8)) as [-> |]; lra.
Qed.

Lemma first : polynomial_density F1 p1.
Proof.
  pose proof lead'_is_small as small.
  unfold F1, p1, lead, lead' in *.
  split; [intros x; split; auto_derive; auto; field | split; field |].
  intros t t_in%small.
  lra.
Qed.

Lemma second : polynomial_density F2 p2.
Proof.
  pose proof lead'_is_small as small.
  unfold F2, p2, lead, lead' in *.
  split; [intros x; split; auto_derive; auto; field | split; field |].
  intros t t_in%small.
  lra.
Qed.

Lemma at_the_split : F1 (3 / 8) = 3 / 8 /\ F2 (3 / 8) = 3 / 8.
Proof.
  unfold F1, F2, lead.
  split; field.
Qed.

Notation below := (α_below F1 F2 (2 / 3) (1 / 2) (1 / 2) (13 / 75) (3 / 8)).
Notation above := (α_above F1 F2 (2 / 3) (1 / 2) (1 / 2) (13 / 75) (3 / 8)).
Notation whole := (α_whole F1 F2 (2 / 3) (1 / 2) (1 / 2) (13 / 75)).

(** At the prior that is stationary at z, the error of each part changes as this does. *)
Lemma away_from z t :
  t <> z -> exists y, Rmin z t < y < Rmax z t /\
  lead t - lead z - lead' z * (t - z) = (lead' y - lead' z) * (t - z).
Proof.
  intros differs.
  destruct (MVT_cor2 lead lead' (Rmin z t) (Rmax z t)) as (y & change & between).
  - cases.
  - intros y _.
    apply is_derive_Reals.
    unfold lead, lead'.
    auto_derive; [easy | field].
  - exists y.
    cases.
Qed.

(** In the lower part, 1/4 is tight at the prior 63/100, where every other threshold fails. *)
Lemma best_below s : 0 < s <= 3 / 8 -> (below s <= below (1 / 4))%ext.
Proof.
  intros range.
  destruct (Req_dec s (1 / 4)) as [-> | differs]; [apply Rbar_le_refl |].
  destruct (away_from _ _ differs) as (y & between & change).
  pose proof (lead'_rises y (1 / 4)).
  pose proof (lead'_rises (1 / 4) y).
  assert (worse : 0 < (lead' y - lead' (1 / 4)) * (s - 1 / 4)) by (clear change; cases; nra).
  rewrite <- change in worse.
  clear - worse.
  unfold α_below.
  destruct at_the_split as [-> ->].
  apply Rbar_lt_le, tight_beats with (Q := 63 / 100); unfold uphill, risk, F1, F2, lead, lead' in *; lra.
Qed.

(** In the upper part, 1/2 is tight at the prior 193/300. *)
Lemma best_above t : 3 / 8 <= t < 1 -> (above t <= above (1 / 2))%ext.
Proof.
  intros range.
  destruct (Req_dec t (1 / 2)) as [-> | differs]; [apply Rbar_le_refl |].
  destruct (away_from _ _ differs) as (y & between & change).
  pose proof (lead'_falls y (1 / 2)).
  pose proof (lead'_falls (1 / 2) y).
  assert (worse : (lead' y - lead' (1 / 2)) * (t - 1 / 2) < 0) by (clear change; cases; nra).
  rewrite <- change in worse.
  clear - worse.
  unfold α_above.
  destruct at_the_split as [-> ->].
  apply Rbar_lt_le, tight_beats with (Q := 193 / 300); unfold uphill, risk, F1, F2, lead, lead' in *; lra.
Qed.

(** Together they fail at the prior 0.6399, which the cuts 13/50 and 51/100 get past. *)
Lemma better_together : (whole (1 / 4) (1 / 2) < whole (13 / 50) (51 / 100))%ext.
Proof.
  apply (Rbar_lt_le_trans _ (Rabs (6399 / 10000 - 2 / 3) / (2 / 3))).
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
  apply (claim unit_interval p1 p2) with (m := 3 / 8); clear claim; confirm; try (unfold p1, p2, lead'; lra).
  - exact (polynomial_densities first second).
  - exact (polynomial_positivity first second).
  - exact (has_cdf first).
  - exact (has_cdf second).
  - intros s t (s_in%in_unit & order).
    pose proof (lead'_rises s t).
    unfold p1, p2.
    lra.
  - intros s t (s_in%in_unit & order).
    pose proof (lead'_falls t s).
    unfold p1, p2.
    lra.
  - intros s s_in%in_unit before.
    apply best_below; lra.
  - intros t t_in%in_unit after.
    apply best_above; lra.
Qed.
