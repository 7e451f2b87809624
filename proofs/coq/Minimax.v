(** Extensions under H: the operating curve, and the minimax thresholds. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Supremum Infogap.Errors Infogap.Examples
  Infogap.Optimum.

(** The curve gives each z the prior at which it is stationary, and the demand at which it is tight there. *)
Theorem operating_curve_holds : operating_curve_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc Q z θb θl prior ? ? ? ? ? bayes limiting [range mass] [demand worst_prior].
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  assert (z_in : inside S z) by (apply (inside_hull θl θb _ (proj1 limiting) (proj1 bayes)); cases).
  pose proof (prior_of pair z_in) as at_z.
  assert (on_target : error ε1 ε2 z Q = εc) by (subst Q εc; unfold error; field; lra).
  rewrite <- worst_prior in *.
  pose proof (Build_tight z Q at_z on_target (range_is_uphill pair bayes limiting at_z range)) as is_tight.
  parts; try lra.
  - exact (tight_is_best pair prior is_tight).
  - exact (tight_lasts pair prior is_tight).
Qed.

Theorem operating_curve_witness : operating_curve_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (3 / 5), (3 / 5), (4 / 5), (1 / 2).
  confirm; compute_errors; field.
Qed.

Section Sides.
  Context {S p1 p2 ε1 ε2 λ1 λ2 θl} (pair : positive_pair S p1 p2 ε1 ε2 λ1 λ2)
    (limiting : is_limiting S ε1 ε2 θl).

  Lemma sides {t} :
    inside S t -> (θl <= t -> ε1 t <= ε1 θl <= ε2 t) /\ (t <= θl -> ε2 t <= ε1 θl <= ε1 t).
  Proof.
    destruct limiting as [θl_in equal].
    intros t_in.
    pose proof (errors_move pair θl_in t_in).
    pose proof (errors_move pair t_in θl_in).
    destruct (Req_dec t θl) as [-> |]; lra.
  Qed.
End Sides.

Theorem minimax_holds : minimax_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc t θl prior ? ? ? ? limiting t_in.
  assert (pair : positive_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  pose proof (sides pair limiting t_in).
  unfold α_hat, nominal, error.
  rewrite <- (proj2 limiting).
  split; [cases | split].
  - intros infinite.
    apply Rnot_lt_le.
    intros too_low.
    now rewrite (unmet prior (proj1 prior) too_low) in infinite.
  - intros met.
    apply always; cases.
Qed.

Theorem minimax_witness : minimax_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (7 / 10), (1 / 2).
  confirm.
Qed.

(** Where ε1 ≤ ε2 the worse prior is the lower, and where ε2 ≤ ε1 the higher. At z, that prior's error
    cannot fall by a move to either side. *)
Theorem interval_priors_holds : interval_priors_statement.
Proof.
  intros S p1 p2 ε1 ε2 λ1 λ2 high low t z θhigh θl θlow ? ? ? ? ? limiting interval
    [bayes_low bayes_high] clipped t_in.
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  pose proof (bayes_is_stationary pair bayes_low) as at_low.
  pose proof (bayes_is_stationary pair bayes_high) as at_high.
  assert (order : θlow <= θhigh) by (pose proof (priors_rise pair at_high at_low); lra).
  assert (within : θlow <= z <= θhigh /\ (z < θhigh -> θl <= z) /\ (θlow < z -> z <= θl)) by (subst z; cases).
  clear clipped.
  assert (z_in : inside S z) by (apply (inside_between θlow θhigh _ (proj1 at_low) (proj1 at_high)); lra).
  pose proof (sides pair limiting z_in) as side.
  assert (by_low : error ε1 ε2 z low <= error ε1 ε2 t low \/ (θlow < z /\ t < z)).
  { pose proof (proj2 bayes_low t t_in).
    pose proof (error_rises pair at_low z_in t_in).
    destruct (Req_dec z θlow) as [-> |]; [| destruct (Req_dec t z) as [-> |]]; lra. }
  assert (by_high : error ε1 ε2 z high <= error ε1 ε2 t high \/ (z < θhigh /\ z < t)).
  { pose proof (proj2 bayes_high t t_in).
    pose proof (error_falls pair at_high t_in z_in).
    destruct (Req_dec z θhigh) as [-> |]; [| destruct (Req_dec t z) as [-> |]]; lra. }
  assert (ε1 z <= ε2 z -> error ε1 ε2 z high <= error ε1 ε2 z low) by (clear - interval; unfold error; nra).
  assert (ε2 z <= ε1 z -> error ε1 ε2 z low <= error ε1 ε2 z high) by (clear - interval; unfold error; nra).
  unfold error in *.
  cases.
Qed.

Theorem interval_priors_witness : interval_priors_possible.
Proof.
  in_the_ramps.
  exists (1 / 2), (1 / 2), (4 / 5), (3 / 5), (1 / 2), (3 / 5), (4 / 5), (1 / 2), (3 / 5).
  confirm.
Qed.

(** U(α̂) ends at the prior Q, where θrs is tight and every other threshold fails. *)
Theorem gamma_minimax_holds : gamma_minimax_statement.
Proof.
  intros S p1 p2 ε1 ε2 P λ1 λ2 εc t α θb θrs prior ? ? ? ? ? bayes optimum value [t_in differs].
  assert (pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2) by gather.
  destruct (limiting_exists pair) as [θl [limiting _]].
  destruct (optimum_is_root pair prior bayes limiting optimum value)
    as (Q & _ & [at_θrs on_target uphill] & radius).
  pose proof (stationary_prior pair at_θrs) as is_prior.
  rewrite (Rmult_comm P α), radius, <- on_target.
  split.
  - clear - is_prior uphill.
    unfold worst_at, worst, error, Supremum.uphill in *.
    cases; nra.
  - apply (Rlt_le_trans _ _ _ (valley pair at_θrs t_in differs)).
    apply (worst_bound P (ε1 t) (ε2 t) _ Q); [lra | now rewrite Rabs_minus_sym; right].
Qed.

Theorem gamma_minimax_witness : gamma_minimax_possible.
Proof.
  in_the_ramps.
  exists (4 / 5), (1 / 2), (1 / 2), (3 / 25), (7 / 10), (1 / 4), (4 / 5), (3 / 5).
  confirm_the_optimum.
Qed.
