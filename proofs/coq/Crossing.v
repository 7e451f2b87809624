(** Proposition 2 and Appendix B: robustness curves cross. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Supremum Infogap.Errors Infogap.Examples.

(** * Eq. 10 *)

Section Gap.
  Context {S p1 p2 ε1 ε2 λ1 λ2} (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) (weights : 0 < λ1 /\ 0 < λ2).

  Lemma gap_rises {s t} : inside S s -> inside S t -> s <= t -> ε2 s - ε1 s <= ε2 t - ε1 t.
  Proof.
    intros s_in t_in [order | ->]; [| lra].
    destruct (change pair (-1) 1 s_in t_in order) as (z & z_in & _ & difference).
    assert (0 <= λ1 * p1 z) by (apply Rmult_le_pos; [lra | now apply pair]).
    assert (0 <= λ2 * p2 z) by (apply Rmult_le_pos; [lra | now apply pair]).
    nra.
  Qed.

  Lemma gap_rises_strictly {s t} :
    inside S s -> inside S t -> s < t -> (forall z, s < z < t -> 0 < λ1 * p1 z + λ2 * p2 z) ->
    ε2 s - ε1 s < ε2 t - ε1 t.
  Proof.
    intros s_in t_in order mass.
    destruct (change pair (-1) 1 s_in t_in order) as (z & _ & between & difference).
    specialize (mass z between).
    nra.
  Qed.
End Gap.

(** ε2 − ε1 rises with the threshold, and is 0 at θl. *)
Theorem eq10_1_holds : eq10_1_statement.
Proof.
  intros S p1 p2 ε1 ε2 λ1 λ2 θ1 θ2 θl weights ? ? [θl_in equal] [θ1_in θ2_in].
  assert (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  pose proof (gap_rises pair weights θl_in θ1_in) as above.
  pose proof (gap_rises pair weights θ1_in θl_in) as below.
  parts.
  - pose proof (gap_rises pair weights θ1_in θ2_in).
    pose proof (gap_rises pair weights θ2_in θ1_in).
    cases.
  - intros [range mass].
    pose proof (gap_rises_strictly pair θ1_in θ2_in (proj2 range) mass).
    cases.
  - intros [range mass].
    pose proof (gap_rises_strictly pair θ2_in θ1_in (proj1 range) mass).
    cases.
Qed.

Theorem eq10_1_witness : eq10_1_possible.
Proof.
  in_the_ramps.
  exists (1 / 2), (1 / 2), (3 / 5), (7 / 10), (1 / 2).
  confirm.
Qed.

(** Just above θl the nominal error of the bump still rises. *)
Theorem eq10_2_fails : ~ eq10_2_statement.
Proof.
  intros claim.
  enough (nominal Bump.ε1 Bump.ε2 (81 / 89) (1 / 5) < nominal Bump.ε1 Bump.ε2 (81 / 89) (3 / 20))
    by by_numbers.
  apply (claim unit_interval Bump.p1 Bump.p2 _ _ _ (25 / 268) (243 / 268) _ _ (4 / 5) (1 / 10)); confirm.
Qed.

(** Range (6), where θ1 is the nearer to θl. *)
Definition in_range (θl θ1 θ2 θb : R) := (θl < θ1 < θ2 /\ θ2 <= θb) \/ (θb <= θ2 /\ θ2 < θ1 < θl).

Section Range.
  Context {S p1 p2 ε1 ε2 λ1 λ2} {P θb θl θ1 θ2 : R} (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2).
  Context (bayes : is_bayes S ε1 ε2 θb P) (limiting : is_limiting S ε1 ε2 θl) (range : in_range θl θ1 θ2 θb).

  Lemma range_inside : inside S θ1 /\ inside S θ2.
  Proof.
    split; apply (inside_hull θl θb _ (proj1 limiting) (proj1 bayes)); unfold in_range in range; cases.
  Qed.

  Lemma nominal_falls : nominal ε1 ε2 P θ2 < nominal ε1 ε2 P θ1.
  Proof.
    pose proof (bayes_is_stationary pair bayes) as at_θb.
    destruct range_inside as [θ1_in θ2_in], range.
    - apply (error_falls pair at_θb θ1_in θ2_in); lra.
    - apply (error_rises pair at_θb θ2_in θ1_in); lra.
  Qed.

  Lemma errors_nest :
    (ε1 θ2 < ε1 θ1 /\ ε1 θ1 < ε2 θ1 /\ ε2 θ1 < ε2 θ2) \/ (ε2 θ2 < ε2 θ1 /\ ε2 θ1 < ε1 θ1 /\ ε1 θ1 < ε1 θ2).
  Proof.
    destruct range_inside as [θ1_in θ2_in], limiting as [θl_in equal], range.
    - pose proof (errors_move pair θl_in θ1_in).
      pose proof (errors_move pair θ1_in θ2_in).
      lra.
    - pose proof (errors_move pair θ1_in θl_in).
      pose proof (errors_move pair θ2_in θ1_in).
      lra.
  Qed.
End Range.

Theorem eq10_2_corrected_holds : eq10_2_corrected_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 θ1 θ2 θb ? ? ? ? ? bayes.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl limiting].
  exists θl.
  split; [exact limiting |].
  exact (nominal_falls pair bayes (proj1 limiting)).
Qed.

Theorem eq10_2_corrected_witness : eq10_2_corrected_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 5), (7 / 10), (4 / 5).
  confirm.
  exists (1 / 2).
  confirm.
Qed.

(** * Eq. 12 *)

(** In the linear region each curve is the line εc = e + α·slope. The one that starts later is the steeper. *)
Section Lines.
  Context {ε1 ε2 : R -> R} {P θ1 θ2 : R} (sign α : R) (prior : 0 < P < 1) (is_sign : sign = 1 \/ sign = -1).
  Notation e := (nominal ε1 ε2 P).
  Notation slope t := (sign * (ε2 t - ε1 t) * P).
  Notation larger t := (Rmax (ε1 t) (ε2 t)).
  Notation εx := (e θ1 + α * slope θ1).
  Hypothesis gaps : 0 < sign * (ε2 θ1 - ε1 θ1) < sign * (ε2 θ2 - ε1 θ2).
  Hypothesis positive : 0 < α.
  Hypothesis meeting : εx = e θ2 + α * slope θ2.
  Hypothesis before_the_ends : εx < larger θ1 < larger θ2.

  Lemma on_the_line {t εc} :
    0 < sign * (ε2 t - ε1 t) -> e t <= εc < larger t ->
    exists horizon, α_hat ε1 ε2 P εc t = Finite horizon /\ εc = e t + horizon * slope t.
  Proof.
    intros branch demand.
    eexists.
    split; [exact (linear_on prior (proj1 prior) sign is_sign branch demand) |].
    change (risk P (ε1 t) (ε2 t)) with (e t).
    field.
    parts; nra.
  Qed.

  Lemma lines_cross : cross_at ε1 ε2 P θ1 θ2 εx /\ α_hat ε1 ε2 P εx θ1 = Finite α.
  Proof.
    pose proof (fun εc => @on_the_line θ1 εc ltac:(lra)) as first.
    pose proof (fun εc => @on_the_line θ2 εc ltac:(lra)) as second.
    assert (slopes : 0 < slope θ1 < slope θ2) by nra.
    clear gaps is_sign.
    unfold cross_at, linear_region.
    set (g1 := slope θ1) in *.
    set (g2 := slope θ2) in *.
    clearbody g1 g2.
    assert (starts : e θ2 < e θ1 < e θ1 + α * g1) by nra.
    destruct (first (e θ1 + α * g1)) as (α1 & -> & at_first); [lra |].
    destruct (second (e θ1 + α * g1)) as (α2 & -> & at_second); [lra |].
    replace α1 with α by (apply (Rmult_eq_reg_r g1); lra).
    replace α2 with α by (apply (Rmult_eq_reg_r g2); lra).
    clear α1 α2 at_first at_second.
    parts; auto; try lra.
    intros εc.
    split; intros demand; destruct (second εc) as (α2 & -> & at_second); try lra.
    - destruct (Rlt_dec εc (e θ1)) as [too_low | met].
      + unfold α_hat.
        rewrite (unmet prior (proj1 prior) too_low).
        simpl; nra.
      + destruct (first εc) as (α1 & -> & at_first); [lra |].
        assert (α2 < α) by nra.
        simpl; nra.
    - destruct (Rle_dec (larger θ1) εc) as [both_meet | not_both].
      + unfold α_hat.
        now rewrite (always both_meet).
      + destruct (first εc) as (α1 & -> & at_first); [lra |].
        assert (α < α2) by nra.
        simpl; nra.
  Qed.
End Lines.

Theorem eq12_holds : eq12_statement.
Proof.
  intros ε1 ε2 P θ1 θ2 prior ordered.
  unfold α_cross.
  set (α := _ / _).
  assert (solves : α * (ε2 θ1 + nominal ε1 ε2 P θ2 - ε2 θ2 - nominal ε1 ε2 P θ1)
                   = nominal ε1 ε2 P θ2 - nominal ε1 ε2 P θ1) by (unfold α; field; lra).
  clearbody α.
  assert (horizon : 0 < α < 1) by (split; nra).
  parts; try lra.
  eexists.
  apply (lines_cross 1 α prior); try lra; unfold nominal, error in *; [lra |].
  assert (0 < P * (ε2 θ1 - ε1 θ1)) by (clear solves; nra).
  rewrite !Rmax_right by lra.
  clear solves.
  split; nra.
Qed.

Theorem eq12_witness : eq12_possible.
Proof.
  exists Ramps.ε1, Ramps.ε2, (4 / 5), (3 / 5), (7 / 10).
  confirm.
Qed.

Theorem eq12_mirrored_holds : eq12_mirrored_statement.
Proof.
  intros ε1 ε2 P θ1 θ2 prior ordered.
  assert (denominator : 0 < ε2 θ1 + nominal ε1 ε2 P θ2 - ε2 θ2 - nominal ε1 ε2 P θ1)
    by (unfold nominal, error; nra).
  unfold α_cross.
  set (α := - (_ / _)).
  assert (solves : α * (ε2 θ1 + nominal ε1 ε2 P θ2 - ε2 θ2 - nominal ε1 ε2 P θ1)
                   = nominal ε1 ε2 P θ1 - nominal ε1 ε2 P θ2) by (unfold α; field; lra).
  clearbody α.
  assert (positive : 0 < α) by nra.
  assert (room : α * P < 1 - P).
  { apply (Rmult_lt_reg_r (ε1 θ2 - ε2 θ2 - (ε1 θ1 - ε2 θ1))); unfold nominal, error in *; lra. }
  parts; try lra; [apply Rlt_div_r; lra |].
  eexists.
  apply (lines_cross (-1) α prior); try lra; unfold nominal, error in *; [lra |].
  rewrite !Rmax_left by lra.
  clear solves denominator.
  split; nra.
Qed.

Theorem eq12_mirrored_witness : eq12_mirrored_possible.
Proof.
  exists Ramps.ε1, Ramps.ε2, (1 / 5), (2 / 5), (3 / 10).
  confirm.
Qed.

(** * Proposition 2 *)

(** For the bump, θ1 = 3/20 is the better at P and below it, so it meets every demand that θ2 = 1/5 meets. *)
Lemma bump_dominates εc :
  (α_hat Bump.ε1 Bump.ε2 (81 / 89) εc (1 / 5) <= α_hat Bump.ε1 Bump.ε2 (81 / 89) εc (3 / 20))%ext.
Proof.
  apply robustness_at_most; [apply robustness_nonnegative |].
  intros α nonnegative meets.
  apply robustness_at_least; [exact nonnegative |].
  intros P1 is_allowed.
  pose proof (meets P1 is_allowed) as there.
  pose proof (meets (81 / 89)) as at_nominal.
  clear meets is_allowed.
  unfold allowed in at_nominal.
  by_numbers.
Qed.

Theorem prop2_fails : ~ prop2_statement.
Proof.
  intros claim.
  destruct (claim unit_interval Bump.p1 Bump.p2 Bump.ε1 Bump.ε2 (81 / 89) (25 / 268) (243 / 268)
              (3 / 20) (1 / 5) (4 / 5) (1 / 10)) as (εc & _ & less & _); clear claim; confirm.
  exact (Rbar_le_not_lt _ _ (bump_dominates εc) less).
Qed.

Theorem prop2_corrected_holds : prop2_corrected_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 θ1 θ2 θb prior ? ? ? ? ? bayes.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl limiting].
  exists θl.
  split; [exact limiting |].
  intros range.
  pose proof (nominal_falls pair bayes (proj1 limiting) range).
  destruct (errors_nest pair bayes (proj1 limiting) range).
  - destruct (eq12_holds ε1 ε2 P θ1 θ2 prior) as (_ & _ & εx & cross & _); [tauto | now exists εx].
  - destruct (eq12_mirrored_holds ε1 ε2 P θ1 θ2 prior) as (_ & _ & εx & cross & _); [tauto | now exists εx].
Qed.

Theorem prop2_corrected_witness : prop2_corrected_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 5), (7 / 10), (4 / 5).
  confirm.
  exists (1 / 2).
  confirm.
Qed.
