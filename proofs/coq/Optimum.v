(** Propositions 3 and 4, and Section 5's open claim: the robust-satisficing threshold.

    Under H the argument is short. Eq. 8 has a root z between θl and θb. It is the one Bayes threshold of a
    prior Q, and its error at Q is exactly the demand. So every other threshold fails at Q, and z lasts
    until Q. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Supremum Infogap.Errors Infogap.Examples.

Section Optimum.
  Context {S p1 p2 ε1 ε2 λ1 λ2} {P εc : R} (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) (prior : 0 < P < 1).
  Notation F := (eq8 p1 p2 ε1 ε2 λ1 λ2 εc).
  Notation e := (nominal ε1 ε2 P).
  Notation α_hat := (α_hat ε1 ε2 P εc).
  Notation stationary := (stationary S p1 p2 λ1 λ2).
  Notation most_robust := (most_robust S ε1 ε2 P λ1 λ2 εc).

  Record tight (z Q : R) : Prop := {
    is_stationary : stationary z Q;
    meets_exactly : error ε1 ε2 z Q = εc;
    is_uphill : uphill P Q (ε1 z) (ε2 z) }.

  Lemma tight_lasts {z Q} : tight z Q -> α_hat z = Finite (Rabs (Q - P) / P).
  Proof.
    intros [at_z on_target uphill].
    exact (reach_uphill prior (proj1 prior) Q (stationary_prior pair at_z) uphill on_target).
  Qed.

  Lemma failing_is_worse {z Q a b} :
    tight z Q -> error ε1 ε2 z Q < risk Q a b -> (robustness P εc a b P < α_hat z)%ext.
  Proof.
    intros [at_z on_target uphill] failing.
    apply (tight_beats prior (proj1 prior) Q (stationary_prior pair at_z) uphill on_target); lra.
  Qed.

  Lemma others_are_worse {z Q t} : tight z Q -> inside S t -> t <> z -> (α_hat t < α_hat z)%ext.
  Proof.
    intros is_tight t_in differs.
    apply (failing_is_worse is_tight), (valley pair); auto.
    apply is_tight.
  Qed.

  Lemma tight_is_best {z Q} : tight z Q -> most_robust z.
  Proof.
    intros is_tight.
    pose proof (is_stationary _ _ is_tight) as at_z.
    unfold Statements.most_robust.
    parts.
    - apply at_z.
    - intros t t_in.
      destruct (Req_dec t z) as [-> | differs]; [apply Rbar_le_refl |].
      now apply Rbar_lt_le, (others_are_worse is_tight).
    - now apply Rbar_lt_le, (failing_is_worse is_tight), (lower_end_is_worse pair).
    - now apply Rbar_lt_le, (failing_is_worse is_tight), (upper_end_is_worse pair).
  Qed.

  (** At a stationary threshold, Eq. 8 compares the error at its prior with the demand. *)
  Lemma eq8_at_its_prior {z Q} : stationary z Q -> F z = (λ1 * p1 z + λ2 * p2 z) * (error ε1 ε2 z Q - εc).
  Proof.
    intros [_ balance].
    apply (f_equal (Rmult (ε1 z - ε2 z))) in balance.
    unfold eq8, error.
    lra.
  Qed.

  Context {θb θl} (bayes : is_bayes S ε1 ε2 θb P) (limiting : is_limiting S ε1 ε2 θl).

  Lemma range_is_uphill {z Q} : stationary z Q -> θl < z < θb \/ θb < z < θl -> uphill P Q (ε1 z) (ε2 z).
  Proof.
    pose proof (bayes_is_stationary pair bayes) as at_θb.
    destruct limiting as [θl_in equal].
    intros at_z [[first second] | [first second]]; [left | right].
    - pose proof (priors_rise pair at_z at_θb second).
      pose proof (errors_move pair θl_in (proj1 at_z) first).
      lra.
    - pose proof (priors_rise pair at_θb at_z first).
      pose proof (errors_move pair (proj1 at_z) θl_in second).
      lra.
  Qed.

  (** Eqs. 16 and 18, and the intermediate value theorem. *)
  Lemma root_exists : e θb < εc < e θl -> exists z Q, (θl < z < θb \/ θb < z < θl) /\ F z = 0 /\ tight z Q.
  Proof.
    intros demand.
    destruct (zero_between (S := S) F θl θb)
      as (z & z_in & range & root); [| apply limiting | apply bayes | |].
    - intros t t_in.
      pose proof (p1_continuous pair t_in).
      pose proof (p2_continuous pair t_in).
      pose proof (differentiable_is_continuous (slope_of_ε1 pair) t_in).
      pose proof (differentiable_is_continuous (slope_of_ε2 pair) t_in).
      unfold eq8.
      continuity.
    - rewrite (eq8_at_its_prior (bayes_is_stationary pair bayes)).
      destruct (weighted_positive pair (proj1 bayes)), (weighted_positive pair (proj1 limiting)).
      split; [unfold nominal in demand; nra |].
      unfold eq8, nominal, error in *.
      rewrite (proj2 limiting) in *.
      nra.
    - pose proof (prior_of pair z_in) as at_z.
      exists z, (λ2 * p2 z / (λ1 * p1 z + λ2 * p2 z)).
      parts; auto.
      split; [exact at_z | | exact (range_is_uphill at_z range)].
      rewrite (eq8_at_its_prior at_z) in root.
      destruct (weighted_positive pair z_in).
      nra.
  Qed.

  (** A positive and finite optimum puts the demand in Proposition 3's range, so it is that root. *)
  Lemma optimum_is_root {θrs α} :
    most_robust θrs -> α_hat θrs = Finite α /\ 0 < α ->
    exists Q, (θl < θrs < θb \/ θb < θrs < θl) /\ tight θrs Q /\ α * P = Rabs (Q - P).
  Proof.
    intros (θrs_in & best & _) [value positive].
    destruct root_exists as (z & Q & range & _ & is_tight).
    - split.
      + apply (Rle_lt_trans _ (e θrs)); [now apply bayes |].
        apply (slack prior (proj1 prior) value positive).
      + apply Rnot_le_lt.
        intros guaranteed.
        specialize (best θl (proj1 limiting)).
        rewrite value in best.
        unfold Statements.α_hat in best.
        rewrite always in best; [exact best |].
        unfold nominal, error in guaranteed.
        rewrite (proj2 limiting) in *.
        cases.
    - destruct (Req_dec θrs z) as [-> | differs].
      + exists Q.
        parts; auto.
        rewrite (tight_lasts is_tight) in value.
        injection value as <-.
        field; lra.
      + elim (Rbar_lt_not_le _ _ (others_are_worse is_tight θrs_in differs)).
        apply best, is_tight.
  Qed.
End Optimum.

(** * In the ramps *)

Lemma ramps_optimum : most_robust unit_interval Ramps.ε1 Ramps.ε2 (4 / 5) (1 / 2) (1 / 2) (3 / 25) (3 / 5).
Proof.
  apply (tight_is_best Ramps.pair) with (Q := 3 / 5); [lra |].
  split; [apply Ramps.is_stationary; lra | by_numbers | by_numbers].
Qed.

Lemma mirrored_optimum : most_robust unit_interval Ramps.ε1 Ramps.ε2 (1 / 5) (1 / 2) (1 / 2)
  (21 / 200) (3 / 10).
Proof.
  apply (tight_is_best Ramps.pair) with (Q := 3 / 10); [lra |].
  split; [apply Ramps.is_stationary; lra | by_numbers | by_numbers].
Qed.

Ltac confirm_the_optimum := confirm; [exact ramps_optimum | exact Ramps.robustness_below].

(** * Proposition 3 *)

(** For the bump, every threshold in range (6) fails at the prior P − 1/25. *)
Lemma bump_fails θ : 1 / 10 <= θ <= 4 / 5 -> 89 / 1000 < risk (81 / 89 - 1 / 25) (Bump.ε1 θ) (Bump.ε2 θ).
Proof.
  intros range.
  assert (0 <= (θ - 3 / 5) ^ 2 * (θ - 1 / 10)) by (apply Rmult_le_pos; [apply pow2_ge_0 | lra]).
  assert (0 <= (θ - 1 / 10) * (4 / 5 - θ)) by nra.
  compute_errors.
  lra.
Qed.

(** But θ = 1/1000, outside the range, lasts that far on both sides of P. *)
Theorem prop3_fails : ~ prop3_statement.
Proof.
  intros claim.
  destruct (claim unit_interval Bump.p1 Bump.p2 Bump.ε1 Bump.ε2 (81 / 89) (25 / 268) (243 / 268) (89 / 1000)
              (4 / 5) (1 / 10)) as (θrs & range & _ & _ & best & _); clear claim; confirm.
  refine (Rbar_le_not_lt _ _ (best (1 / 1000) _) _); [confirm | clear best].
  apply (Rbar_lt_le_trans _ (Rabs (81 / 89 - 1 / 25 - 81 / 89) / (81 / 89))).
  - apply fails, bump_fails; lra.
  - apply robustness_at_least; [cases |].
    intros P1 (_ & _ & near).
    by_numbers.
Qed.

Theorem prop3_corrected_holds : prop3_corrected_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc θb prior ? ? ? ? ? bayes.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl limiting].
  exists θl.
  split; [exact limiting |].
  intros demand.
  destruct (root_exists pair prior bayes (proj1 limiting) demand) as (z & Q & range & root & is_tight).
  exists z.
  parts; auto.
  exact (tight_is_best pair prior is_tight).
Qed.

Theorem prop3_corrected_witness : prop3_corrected_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (4 / 5).
  confirm.
  exists (1 / 2).
  confirm.
Qed.

(** * Proposition 4 *)

(** On the mirrored branch the printed prior is 1/10, whose Bayes threshold is 1/10 and not θrs = 3/10. *)
Theorem prop4_fails : ~ prop4_statement.
Proof.
  intros claim.
  destruct (claim unit_interval Ramps.p1 Ramps.p2 Ramps.ε1 Ramps.ε2 (1 / 5) (1 / 2) (1 / 2) (21 / 200) (1 / 2)
              (1 / 5) (3 / 10)) as [_ least]; clear claim; confirm.
  - exact mirrored_optimum.
  - exact Ramps.robustness_above.
  - specialize (least (1 / 10) ltac:(confirm)).
    by_numbers.
Qed.

Theorem prop4_corrected_holds : prop4_corrected_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc α θb θrs prior ? ? ? ? ? bayes optimum value.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl [limiting _]].
  destruct (optimum_is_root pair prior bayes limiting optimum value) as (Q & _ & [at_θrs _ uphill] & radius).
  apply (stationary_is_bayes pair) in at_θrs.
  unfold Supremum.uphill in uphill.
  parts; [lra | |]; intros branch.
  - now replace (P * (1 - α)) with Q by cases.
  - now replace (P * (α + 1)) with Q by cases.
Qed.

Theorem prop4_corrected_witness : prop4_corrected_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (1 / 4), (4 / 5), (3 / 5).
  confirm_the_optimum.
Qed.

Theorem thresholds_differ_holds : thresholds_differ_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc α θb θrs prior ? ? ? ? ? bayes optimum value.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl [limiting _]].
  destruct (optimum_is_root pair prior bayes limiting optimum value) as (_ & range & _).
  lra.
Qed.

Theorem thresholds_differ_witness : thresholds_differ_possible.
Proof.
  exact prop4_corrected_witness.
Qed.

(** θb already fails at Q, and both errors grow in the same direction. So θb succeeds only on P's side of Q.
    *)
Theorem success_holds : success_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc P1 α θb θrs prior ? ? ? ? ? bayes optimum value succeeds.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl [limiting _]].
  destruct (optimum_is_root pair prior bayes limiting optimum value)
    as (Q & range & [at_θrs on_target uphill] & _).
  pose proof (valley pair at_θrs (proj1 bayes) ltac:(lra)) as bayes_fails.
  pose proof (proj2 bayes θrs (proj1 at_θrs)) as least_at_P.
  clear - succeeds on_target uphill bayes_fails least_at_P.
  unfold error in *.
  destruct uphill as [[lower steeper] | [higher steeper]].
  - assert (ε1 θb < ε2 θb) by nra.
    assert (Q < P1) by nra.
    nra.
  - assert (ε2 θb < ε1 θb) by nra.
    assert (P1 < Q) by nra.
    nra.
Qed.

Theorem success_witness : success_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (4 / 5), (1 / 4), (4 / 5), (3 / 5).
  confirm_the_optimum.
Qed.
