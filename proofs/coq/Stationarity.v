(** Appendix C, Eqs. 13 to 18: the derivative of the robustness, and what holds at its roots. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Supremum Infogap.Errors Infogap.Examples.

Lemma derivative_unique {f θ y} z : has_derivative f θ y -> (has_derivative f θ z <-> z = y).
Proof.
  intros [finite slope].
  split; [| now intros ->].
  intros [_ other].
  now rewrite <- (is_derive_unique _ _ _ slope), <- (is_derive_unique _ _ _ other).
Qed.

(** The sign is 1 where ε1 < ε2, and −1 on the mirrored branch. *)
Section Derivative.
  Context {S p1 p2 ε1 ε2 λ1 λ2} {P εc θ : R} (sign : R) (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2)
    (prior : 0 < P < 1).
  Context (θ_in : inside S θ) (region : linear_region ε1 ε2 P εc θ).
  Context (is_sign : sign = 1 \/ sign = -1) (branch : 0 < sign * (ε2 θ - ε1 θ)).

  Lemma stays_positive k l m :
    0 < k * ε1 θ + ε2 θ * l + m -> locally θ (fun t => 0 < k * ε1 t + ε2 t * l + m).
  Proof.
    apply (positive_nearby (fun t => k * ε1 t + ε2 t * l + m)).
    pose proof (differentiable_is_continuous (slope_of_combination pair k l) θ_in).
    continuity.
  Qed.

  (** The inequalities that bound the linear region are strict, so they hold on both sides of θ. *)
  Lemma linear_nearby :
    locally θ (fun t => α_hat ε1 ε2 P εc t = Finite ((εc - nominal ε1 ε2 P t) / (sign * (ε2 t - ε1 t) * P))).
  Proof.
    unfold linear_region, nominal, error in region.
    pose proof (stays_positive (- sign) sign 0 ltac:(lra)) as same_branch.
    pose proof (stays_positive (- P) (P - 1) εc ltac:(lra)) as still_met.
    pose proof (stays_positive ((1 - sign) / 2) ((1 + sign) / 2) (- εc)) as still_finite.
    lapply still_finite; [| clear - region is_sign branch; destruct is_sign; subst sign; cases].
    intros finite.
    generalize (filter_and _ _ same_branch (filter_and _ _ still_met finite)).
    apply filter_imp.
    intros t (side & met & not_both).
    apply (linear_on prior (proj1 prior) sign is_sign); [lra |].
    clear - is_sign met not_both.
    unfold risk.
    destruct is_sign; subst sign; cases.
  Qed.

  Lemma f2_positive : 0 < f2 ε1 ε2 P θ.
  Proof.
    apply Rmult_lt_0_compat; apply pow2_gt_0; [nra | lra].
  Qed.

  Lemma derivative :
    has_derivative (fun t => α_hat ε1 ε2 P εc t) θ (sign * f1 p1 p2 ε1 ε2 P λ1 λ2 εc θ / f2 ε1 ε2 P θ).
  Proof.
    split.
    - generalize linear_nearby.
      apply filter_imp.
      now intros t ->.
    - apply (is_derive_ext_loc (fun t => (εc - nominal ε1 ε2 P t) / (sign * (ε2 t - ε1 t) * P))).
      { generalize linear_nearby.
        apply filter_imp.
        now intros t ->. }
      pose proof (slope_of_ε1 pair θ θ_in) as first.
      pose proof (slope_of_ε2 pair θ θ_in) as second.
      unfold nominal, error, f1, f2.
      auto_derive; [parts; try easy; try (eexists; eassumption); nra |].
      put_derivative first.
      put_derivative second.
      destruct is_sign; subst sign; field; lra.
  Qed.
End Derivative.

Theorem eq13_holds : eq13_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc θ prior ? ? [θ_in region] branch.
  assert (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  assert (0 < f2 ε1 ε2 P θ) by (apply (f2_positive 1 prior); lra).
  parts; try lra.
  rewrite <- (Rmult_1_l (f1 _ _ _ _ _ _ _ _ _)).
  apply (derivative 1 pair); auto; lra.
Qed.

Theorem eq13_witness : eq13_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (7 / 10).
  confirm.
Qed.

Theorem eq13_mirrored_holds : eq13_mirrored_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc θ prior ? ? [θ_in region] branch.
  assert (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  assert (0 < f2 ε1 ε2 P θ) by (apply (f2_positive (-1) prior); lra).
  parts; try lra.
  replace (- f1 _ _ _ _ _ _ _ _ _) with (-1 * f1 p1 p2 ε1 ε2 P λ1 λ2 εc θ) by ring.
  apply (derivative (-1) pair); auto; lra.
Qed.

Theorem eq13_mirrored_witness : eq13_mirrored_possible.
Proof.
  in_the_ramps.
  exists (1 / 5), (1 / 2), (1 / 2), (21 / 200), (1 / 4).
  confirm.
Qed.

Theorem eq14_holds : eq14_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc θ prior densities errors region branch.
  destruct (eq13_holds S p1 p2 ε1 ε2 P λ1 λ2 εc θ prior densities errors region branch)
    as (nonzero & _ & slope).
  eexists.
  split; [exact slope | unfold f1; now field].
Qed.

Theorem eq14_witness : eq14_possible.
Proof.
  exact eq13_witness.
Qed.

Theorem eq15_holds : eq15_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc θ prior ? ? [θ_in region].
  assert (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  assert (exists sign, (sign = 1 \/ sign = -1) /\ 0 < sign * (ε2 θ - ε1 θ)) as (sign & is_sign & branch).
  { unfold linear_region, nominal, error in region.
    destruct (Rlt_dec (ε1 θ) (ε2 θ)); [exists 1; lra | exists (-1); split; cases; nra]. }
  rewrite (derivative_unique 0 (derivative sign pair prior θ_in region is_sign branch)).
  assert (positive : 0 < f2 ε1 ε2 P θ) by now apply (f2_positive sign prior).
  destruct (name_quotient (sign * f1 p1 p2 ε1 ε2 P λ1 λ2 εc θ) (f2 ε1 ε2 P θ))
    as (slope & -> & numerator); [lra |].
  assert (roots : 0 = slope <-> f1 p1 p2 ε1 ε2 P λ1 λ2 εc θ = 0)
    by (destruct is_sign; subst sign; split; nra).
  rewrite roots.
  unfold f1.
  split; [lra | split; intros zero].
  - apply (Rmult_eq_reg_l P); lra.
  - apply (f_equal (Rmult P)) in zero; lra.
Qed.

Theorem eq15_witness : eq15_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (7 / 10).
  confirm.
Qed.

Theorem eq16_holds : eq16_statement.
Proof.
  intros P λ1 λ2 p1 p2 ε1 ε2 εc prior ->.
  split; [ring |].
  intros [mass demand].
  repeat apply Rmult_lt_0_compat; lra.
Qed.

Theorem eq16_witness : eq16_possible.
Proof.
  exists (1 / 2), 1, 1.
  lra.
Qed.

Theorem eq17_holds : eq17_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 θb prior weights ? ? bayes.
  assert (pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (bayes_is_stationary pair bayes) as [_ balance].
  split; [lra |].
  field_simplify_eq; lra.
Qed.

Theorem eq17_witness : eq17_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (4 / 5).
  confirm.
Qed.

Theorem eq18_holds : eq18_statement.
Proof.
  intros P λ1 λ2 p1 p2 ε1 ε2 εc prior weights ->.
  parts; [lra | lra | field; lra |].
  intros [density demand].
  assert (0 < λ2 * p2) by nra.
  nra.
Qed.

Theorem eq18_witness : eq18_possible.
Proof.
  exists (1 / 2), 1, 1, 1, 1.
  lra.
Qed.

(** At the prior where a threshold is tight, Eq. 8 is Eq. 17 times ε2 − ε1. *)
Lemma root_is_stationary {p1 p2 ε1 ε2 λ1 λ2 εc θ} Q :
  eq8 p1 p2 ε1 ε2 λ1 λ2 εc θ = 0 -> ε1 θ <> ε2 θ -> εc = error ε1 ε2 θ Q ->
  Q * (λ1 * p1 θ) = (1 - Q) * (λ2 * p2 θ).
Proof.
  unfold eq8, error.
  intros root differ ->.
  apply (Rmult_eq_reg_r (ε2 θ - ε1 θ)); lra.
Qed.

Lemma root_on_a_branch {p1 p2 ε1 ε2 P λ1 λ2 εc α θ} sign :
  0 < P < 1 -> sign = 1 \/ sign = -1 -> 0 < sign * (ε2 θ - ε1 θ) ->
  linear_region ε1 ε2 P εc θ /\ α_hat ε1 ε2 P εc θ = Finite α -> eq8 p1 p2 ε1 ε2 λ1 λ2 εc θ = 0 ->
  P * (1 - sign * α) * (λ1 * p1 θ) = (1 - P * (1 - sign * α)) * (λ2 * p2 θ).
Proof.
  intros prior is_sign branch [[met not_both] value] root.
  unfold α_hat in value.
  rewrite (linear_on prior (proj1 prior) sign is_sign branch (conj (Rlt_le _ _ met) not_both)) in value.
  injection value as <-.
  apply (root_is_stationary _ root); [nra |].
  unfold error, risk.
  destruct is_sign; subst sign; field; lra.
Qed.

Theorem prop4_stationary_holds : prop4_stationary_statement.
Proof.
  intros p1 p2 ε1 ε2 P λ1 λ2 εc α θ prior branch value root.
  assert (as_printed : 0 < 1 * (ε2 θ - ε1 θ)) by lra.
  pose proof (root_on_a_branch 1 prior ltac:(lra) as_printed value root).
  lra.
Qed.

Theorem prop4_stationary_witness : prop4_stationary_possible.
Proof.
  exists Ramps.p1, Ramps.p2, Ramps.ε1, Ramps.ε2, (4 / 5), (1 / 2), (1 / 2), (3 / 25), (1 / 4), (3 / 5).
  confirm.
  exact Ramps.robustness_below.
Qed.

Theorem prop4_stationary_mirrored_holds : prop4_stationary_mirrored_statement.
Proof.
  intros p1 p2 ε1 ε2 P λ1 λ2 εc α θ prior branch value root.
  assert (mirrored : 0 < -1 * (ε2 θ - ε1 θ)) by lra.
  pose proof (root_on_a_branch (-1) prior ltac:(lra) mirrored value root).
  lra.
Qed.

Theorem prop4_stationary_mirrored_witness : prop4_stationary_mirrored_possible.
Proof.
  exists Ramps.p1, Ramps.p2, Ramps.ε1, Ramps.ε2, (1 / 5), (1 / 2), (1 / 2), (21 / 200), (1 / 2), (3 / 10).
  confirm.
  exact Ramps.robustness_above.
Qed.
