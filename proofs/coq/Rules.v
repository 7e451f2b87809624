(** What replaces the Remark: the most robust rule over all decision regions, with or without rejection.

    The risk of a rule is a line in the prior. Each line of r touches the Bayes risk B, and none passes
    under it. *)

Require Import Infogap.Tactics Infogap.Integrals Infogap.Supremum Infogap.Examples.

(** On [0, 1], a function whose chords have bounded slopes takes each value between two of its own. *)
Lemma lipschitz_value (f : R -> R) bound a b level :
  (forall s t, 0 <= s <= t -> t <= 1 -> Rabs (f t - f s) <= bound * (t - s)) -> 0 < bound ->
  0 <= a <= 1 -> 0 <= b <= 1 -> f a <= level <= f b -> exists z, between a z b /\ f z = level.
Proof.
  intros chords positive a_in b_in reached.
  set (clip x := Rmax 0 (Rmin 1 x)).
  assert (unclipped : forall x, 0 <= x <= 1 -> clip x = x) by (intros; unfold clip; cases).
  destruct (IVT_gen (fun x => f (clip x)) a b level) as (z & within & value).
  - intros x d d_positive.
    exists (d / bound).
    split; [now apply Rdiv_lt_0_compat |].
    intros y [_ near%Rlt_div_r]; [| exact positive].
    assert (closer : Rabs (clip y - clip x) <= Rabs (y - x)) by (unfold clip; cases).
    assert (0 <= clip x <= 1 /\ 0 <= clip y <= 1) by (unfold clip; cases).
    pose proof (chords (clip x) (clip y)).
    pose proof (chords (clip y) (clip x)).
    assert (Rabs (f (clip y) - f (clip x)) <= bound * Rabs (clip y - clip x)) by (clear near closer; cases).
    simpl in *; unfold R_dist in *.
    nra.
  - rewrite !unclipped by assumption.
    cases.
  - rewrite unclipped in value by cases.
    exists z.
    unfold between.
    cases.
Qed.

Section Lines.
  Context {ε1r ε2r : R -> R}.
  Notation B := (bayes_risk ε1r ε2r).
  Notation tilt Q := (ε1r Q - ε2r Q).
  Hypothesis supports : forall Q s, 0 <= Q <= 1 -> 0 <= s <= 1 -> B Q <= risk Q (ε1r s) (ε2r s).

  Lemma tilts_fall s t : 0 <= s <= t -> t <= 1 -> tilt t <= tilt s.
  Proof.
    intros [above [order | ->]] below; [| lra].
    pose proof (supports s t ltac:(lra) ltac:(lra)).
    pose proof (supports t s ltac:(lra) ltac:(lra)).
    unfold bayes_risk, risk in *.
    nra.
  Qed.

  Lemma chords s t : 0 <= s <= t -> t <= 1 ->
  Rabs (B t - B s) <= (Rabs (tilt 0) + Rabs (tilt 1) + 1) * (t - s).
  Proof.
    intros order below.
    pose proof (tilts_fall 0 s ltac:(lra) ltac:(lra)).
    pose proof (tilts_fall t 1 ltac:(lra) ltac:(lra)).
    pose proof (supports s t ltac:(lra) ltac:(lra)) as at_s.
    pose proof (supports t s ltac:(lra) ltac:(lra)) as at_t.
    assert (slopes : tilt 1 * (t - s) <= B t - B s <= tilt 0 * (t - s))
      by (unfold bayes_risk, risk in *; split; nra).
    clear - slopes order.
    cases; nra.
  Qed.

  Lemma concave Q top t :
    0 <= Q <= 1 /\ 0 <= top <= 1 -> 0 <= t <= 1 -> t * B Q + B top * (1 - t) <= B (Q * t + top * (1 - t)).
  Proof.
    intros [first second] share.
    assert (mixed : 0 <= Q * t + top * (1 - t) <= 1) by nra.
    pose proof (Rmult_le_compat_l t _ _ (proj1 share) (supports _ _ first mixed)).
    pose proof (Rmult_le_compat_l (1 - t) _ _ ltac:(lra) (supports _ _ second mixed)).
    unfold bayes_risk, risk in *.
    lra.
  Qed.

  Lemma three_regimes P top a b εc :
    0 < P < 1 -> 0 <= top <= 1 -> (forall Q, 0 <= Q <= 1 -> B Q <= risk Q a b) ->
    P <> 0 /\
    (εc < B P -> robustness P εc a b P = Finite 0) /\
    (B P <= εc < B top ->
      (exists Q, between P Q top /\ B Q = εc) /\
      (forall Q, between P Q top /\ B Q = εc ->
        robustness P εc (ε1r Q) (ε2r Q) P = Finite (Rabs (Q - P) / P) /\
        (robustness P εc a b P <= robustness P εc (ε1r Q) (ε2r Q) P)%ext)) /\
    (Rmax (ε1r top) (ε2r top) <= B top <= εc -> robustness P εc (ε1r top) (ε2r top) P = p_infty).
  Proof.
    intros prior is_prior rival.
    parts; [lra | | split |].
    - intros too_low.
      apply (unmet prior (proj1 prior)), (Rlt_le_trans _ _ _ too_low), rival; lra.
    - apply (lipschitz_value B _ P top εc chords); try lra; cases.
    - intros Q [on_the_way level].
      assert (Q_in : 0 <= Q <= 1) by (unfold between in on_the_way; lra).
      pose proof (supports top Q is_prior Q_in).
      pose proof (rival Q Q_in).
      pose proof (rival top is_prior).
      rewrite (reach prior (proj1 prior) Q top on_the_way is_prior level) by lra.
      split; [reflexivity |].
      apply (stops prior (proj1 prior) Q top on_the_way is_prior); lra.
    - intros minimax.
      apply always; lra.
  Qed.
End Lines.

(** * No rule has a smaller risk than a Bayes rule *)

Lemma least_of_three k1 k2 k3 r1 r2 r3 g1 g2 g3 :
  0 <= r1 /\ 0 <= r2 /\ 0 <= r3 /\ r1 + r2 + r3 = 1 -> 0 <= g1 /\ 0 <= g2 /\ 0 <= g3 /\ g1 + g2 + g3 = 1 ->
  (k2 < k1 \/ k3 < k1 -> r1 = 0) -> (k1 < k2 \/ k3 < k2 -> r2 = 0) -> (k1 < k3 \/ k2 < k3 -> r3 = 0) ->
  r1 * k1 + r2 * k2 + r3 * k3 <= g1 * k1 + g2 * k2 + g3 * k3.
Proof.
  intros best other first second third.
  assert (exists m, m <= k1 /\ m <= k2 /\ m <= k3 /\ (m = k1 \/ m = k2 \/ m = k3)) as (m & least).
  { exists (Rmin k1 (Rmin k2 k3)); cases. }
  assert (attains : forall r k, r = 0 \/ k = m -> r * k = r * m) by (intros r k [-> | ->]; ring).
  rewrite (attains r1), (attains r2), (attains r3) by lra.
  clear first second third attains.
  replace r3 with (1 - r1 - r2) by lra.
  replace g3 with (1 - g1 - g2) by lra.
  destruct least as (? & ? & ? & _).
  nra.
Qed.

Lemma bayes_is_least {S p1 p2 ε1r ε2r r1 r2 g1 g2 λ1 λ2 a b} :
  bayes_rules S p1 p2 ε1r ε2r r1 r2 λ1 λ2 -> any_rule S p1 p2 g1 g2 λ1 λ2 a b ->
  forall Q, 0 <= Q <= 1 -> bayes_risk ε1r ε2r Q <= risk Q a b.
Proof.
  intros bayes (other & _ & _ & g_error1 & g_error2) Q is_prior.
  destruct (bayes Q is_prior) as (best & _ & _ & r_error1 & r_error2 & least).
  unfold bayes_risk, risk.
  rewrite !(Rmult_comm _ (1 - Q)).
  apply (integral_le (integral_sum _ _ r_error1 r_error2) (integral_sum _ _ g_error1 g_error2)).
  intros t t_in.
  specialize (best t t_in).
  specialize (other t t_in).
  specialize (least t t_in).
  set (k1 := λ2 * p2 t * (1 - Q)) in *.
  set (k2 := Q * λ1 * p1 t) in *.
  enough (r1 Q t * k1 + r2 Q t * k2 + 0 * k1 <= g1 t * k1 + g2 t * k2 + 0 * k1) by (unfold k1, k2 in *; lra).
  clearbody k1 k2.
  apply least_of_three; lra.
Qed.

Lemma bayes_is_least_with_rejection {S p1 p2 ε1r ε2r r1 r2 r3 g1 g2 g3 λ1 λ2 d1 d2 a b} :
  bayes_rules_reject S p1 p2 ε1r ε2r r1 r2 r3 λ1 λ2 d1 d2 ->
  any_rule_reject S p1 p2 g1 g2 g3 λ1 λ2 a b d1 d2 ->
  forall Q, 0 <= Q <= 1 -> bayes_risk ε1r ε2r Q <= risk Q a b.
Proof.
  intros bayes (other & _ & _ & g_error1 & g_error2) Q is_prior.
  destruct (bayes Q is_prior) as (best & _ & _ & r_error1 & r_error2 & least).
  unfold bayes_risk, risk.
  rewrite !(Rmult_comm _ (1 - Q)).
  apply (integral_le (integral_sum _ _ r_error1 r_error2) (integral_sum _ _ g_error1 g_error2)).
  intros t t_in.
  specialize (least t t_in).
  pose proof (least_of_three (λ2 * p2 t * (1 - Q)) (Q * λ1 * p1 t) (Q * d1 * p1 t + d2 * p2 t * (1 - Q))
                _ _ _ _ _ _ (best t t_in) (other t t_in) ltac:(tauto) ltac:(tauto) ltac:(tauto)).
  clear least.
  lra.
Qed.

Lemma lines_support {S p1 p2 ε1r ε2r r1 r2 λ1 λ2} :
  bayes_rules S p1 p2 ε1r ε2r r1 r2 λ1 λ2 ->
  forall Q s, 0 <= Q <= 1 -> 0 <= s <= 1 -> bayes_risk ε1r ε2r Q <= risk Q (ε1r s) (ε2r s).
Proof.
  intros bayes Q s Q_in s_in.
  apply (bayes_is_least (g1 := r1 s) (g2 := r2 s) bayes); [| exact Q_in].
  destruct (bayes s s_in) as (rule & _ & _ & error1 & error2 & _).
  apply integral_respelt with (h := fun x => λ1 * r2 s x * p1 x) in error1; [| intros; ring].
  apply integral_respelt with (h := fun x => λ2 * r1 s x * p2 x) in error2; [| intros; ring].
  unfold any_rule.
  parts; auto; eexists; eassumption.
Qed.

Lemma lines_support_with_rejection {S p1 p2 ε1r ε2r r1 r2 r3 λ1 λ2 d1 d2} :
  bayes_rules_reject S p1 p2 ε1r ε2r r1 r2 r3 λ1 λ2 d1 d2 ->
  forall Q s, 0 <= Q <= 1 -> 0 <= s <= 1 -> bayes_risk ε1r ε2r Q <= risk Q (ε1r s) (ε2r s).
Proof.
  intros bayes Q s Q_in s_in.
  apply (bayes_is_least_with_rejection (g1 := r1 s) (g2 := r2 s) (g3 := r3 s) bayes); [| exact Q_in].
  specialize (bayes s s_in).
  unfold any_rule_reject.
  tauto.
Qed.

(** * The claims *)

Theorem remark_corrected_holds : remark_corrected_statement.
Proof.
  intros S p1 p2 g1 g2 ε1r ε2r r1 r2 P λ1 λ2 ε1 ε2 εc top prior is_prior bayes rule.
  exact (three_regimes (lines_support bayes) P top ε1 ε2 εc prior is_prior (bayes_is_least bayes rule)).
Qed.

Theorem reject_regions_holds : reject_regions_statement.
Proof.
  intros S p1 p2 g1 g2 g3 ε1r ε2r r1 r2 r3 P λ1 λ2 ε1 ε2 εc top d1 d2 prior is_prior bayes rule.
  apply (three_regimes (lines_support_with_rejection bayes) P top ε1 ε2 εc prior is_prior).
  exact (bayes_is_least_with_rejection bayes rule).
Qed.

Theorem bayes_risk_concave_holds : bayes_risk_concave_statement.
Proof.
  intros S p1 p2 ε1r ε2r r1 r2 λ1 λ2 Q top t bayes.
  exact (concave (lines_support bayes) Q top t).
Qed.

(** * Witnesses. With two equal densities, the Bayes rule names the likelier class whatever x is. *)

Definition one (_ : R) := 1.
Definition half (_ : R) := 1 / 2.
Definition zero (_ : R) := 0.
Definition likelier Q := if Q <? 1 / 2 then 0 else 1.
Definition unlikelier Q := 1 - likelier Q.

Ltac constant_rule :=
  unfold one, half, zero, unlikelier, likelier;
  parts;
  try (apply constant_integrable; reflexivity);
  try (apply constant_integral);
  intros;
  cases;
  lra.

Lemma alike : bayes_rules unit_interval one one unlikelier likelier (fun Q _ => likelier Q)
  (fun Q _ => unlikelier Q) 1 1.
Proof.
  intros Q _.
  constant_rule.
Qed.

Theorem remark_corrected_witness : remark_corrected_possible.
Proof.
  exists unit_interval, one, one, half, half, unlikelier, likelier, (fun Q _ => likelier Q),
    (fun Q _ => unlikelier Q).
  exists (4 / 5), 1, 1, (1 / 2), (1 / 2), (1 / 2).
  parts; try lra; [exact alike |].
  unfold any_rule.
  constant_rule.
Qed.

Theorem bayes_risk_concave_witness : bayes_risk_concave_possible.
Proof.
  exists unit_interval, one, one, unlikelier, likelier, (fun Q _ => likelier Q), (fun Q _ => unlikelier Q).
  exists 1, 1, (4 / 5), (1 / 5), (1 / 2).
  parts; try lra.
  exact alike.
Qed.

Theorem reject_regions_witness : reject_regions_possible.
Proof.
  exists unit_interval, one, one, half, half, zero, unlikelier, likelier.
  exists (fun Q _ => likelier Q), (fun Q _ => unlikelier Q), (fun _ _ => 0).
  exists (4 / 5), 1, 1, (1 / 2), (1 / 2), (1 / 2), 1, 1.
  parts; try lra.
  - intros Q is_prior.
    constant_rule.
  - unfold any_rule_reject.
    constant_rule.
Qed.
