(** How the two errors move with the threshold, and why a rising likelihood ratio leaves each prior one
    valley. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Integrals Infogap.Supremum.

(** The hypotheses of the claims, in three strengths. *)
Record smooth_pair S p1 p2 ε1 ε2 λ1 λ2 : Prop := {
  has_densities : densities S p1 p2;
  has_errors : errors S p1 p2 ε1 ε2 λ1 λ2 }.

Record positive_pair S p1 p2 ε1 ε2 λ1 λ2 : Prop := {
  is_smooth :> smooth_pair S p1 p2 ε1 ε2 λ1 λ2;
  has_weights : 0 < λ1 /\ 0 < λ2;
  is_positive : positivity S p1 p2 }.

Record rising_pair S p1 p2 ε1 ε2 λ1 λ2 : Prop := {
  is_positive_pair :> positive_pair S p1 p2 ε1 ε2 λ1 λ2;
  is_rising : rising_ratio S p1 p2 }.

(** Gathers the hypotheses of a claim into the record that a lemma asks for. *)
Ltac gather := repeat first [assumption | constructor].

(** Eq. 17 without its denominators. *)
Definition stationary S (p1 p2 : R -> R) (λ1 λ2 z Q : R) :=
  inside S z /\ Q * (λ1 * p1 z) = (1 - Q) * (λ2 * p2 z).

Section Pair.
  Context {S : support} {p1 p2 ε1 ε2 : R -> R} {λ1 λ2 : R}.
  Notation ε := (error ε1 ε2).
  Notation stationary := (stationary S p1 p2 λ1 λ2).

  Section Smooth.
    Variable pair : smooth_pair S p1 p2 ε1 ε2 λ1 λ2.

    Lemma p1_continuous {t} : inside S t -> continuity_pt p1 t.
    Proof.
      apply continuous_at, pair.
    Qed.

    Lemma p2_continuous {t} : inside S t -> continuity_pt p2 t.
    Proof.
      apply continuous_at, pair.
    Qed.

    Lemma slope_of_ε2 : derivative_on S ε2 (fun t => λ2 * p2 t).
    Proof.
      apply (fundamental_theorem (F := lower S)); [apply pair |].
      intros t t_in.
      pose proof (p2_continuous t_in).
      apply continuity_pt_filterlim.
      continuity.
    Qed.

    Lemma slope_of_ε1 : derivative_on S ε1 (fun t => - (λ1 * p1 t)).
    Proof.
      intros t t_in.
      apply is_derive_ext with (fun s => - - ε1 s); [intros; apply Ropp_involutive |].
      apply (is_derive_opp (fun s => - ε1 s)).
      apply (fundamental_theorem (S := S) (F := upper S) (f := fun t => λ1 * p1 t)); auto.
      - apply upper_tail_reversed.
        exact (proj1 (has_errors _ _ _ _ _ _ _ pair)).
      - intros s s_in.
        pose proof (p1_continuous s_in).
        apply continuity_pt_filterlim.
        continuity.
    Qed.

    Lemma slope_of_combination k l :
      derivative_on S (fun t => k * ε1 t + ε2 t * l) (fun t => l * (λ2 * p2 t) - k * (λ1 * p1 t)).
    Proof.
      intros t t_in.
      pose proof (slope_of_ε1 t t_in) as first.
      pose proof (slope_of_ε2 t t_in) as second.
      auto_derive; [parts; try easy; eexists; eassumption |].
      put_derivative first.
      put_derivative second.
      ring.
    Qed.

    (** The mean value theorem, for the errors and all their combinations. *)
    Lemma change k l {s t} :
      inside S s -> inside S t -> s < t ->
      exists z, inside S z /\ s < z < t /\
        k * ε1 t + ε2 t * l - (k * ε1 s + ε2 s * l) = (l * (λ2 * p2 z) - k * (λ1 * p1 z)) * (t - s).
    Proof.
      exact (mean_value (slope_of_combination k l)).
    Qed.

    Lemma bayes_is_stationary {z Q} : is_bayes S ε1 ε2 z Q -> stationary z Q.
    Proof.
      intros [z_in least].
      pose proof (fermat (slope_of_combination Q (1 - Q)) z_in least) as flat.
      split; [exact z_in | simpl in flat; lra].
    Qed.
  End Smooth.

  Section Positive.
    Variable pair : positive_pair S p1 p2 ε1 ε2 λ1 λ2.

    Lemma weighted_positive {t} : inside S t -> 0 < λ1 * p1 t /\ 0 < λ2 * p2 t.
    Proof.
      intros t_in.
      split; apply Rmult_lt_0_compat; now apply pair.
    Qed.

    Lemma errors_move {s t} : inside S s -> inside S t -> s < t -> ε1 t < ε1 s /\ ε2 s < ε2 t.
    Proof.
      intros s_in t_in order.
      destruct (change pair 1 0 s_in t_in order) as (y & y_in & _ & first).
      destruct (change pair 0 1 s_in t_in order) as (z & z_in & _ & second).
      destruct (weighted_positive y_in), (weighted_positive z_in).
      split; nra.
    Qed.

    Lemma error_bounds {t} : inside S t -> 0 <= ε1 t <= λ1 /\ 0 <= ε2 t <= λ2.
    Proof.
      intros t_in.
      destruct pair as [[(_ & _ & mass1 & _ & _ & _ & mass2 & _) [tail1 tail2]] _ _].
      split.
      - refine (upper_tail_bounds (f := fun x => λ1 * p1 x) _ _ tail1 t_in).
        + apply (integral_combination λ1 0 _ _ mass1 mass1); intros; ring.
        + intros s s_in.
          now apply Rlt_le, weighted_positive.
      - refine (lower_tail_bounds (f := fun x => λ2 * p2 x) _ _ tail2 t_in).
        + apply (integral_combination λ2 0 _ _ mass2 mass2); intros; ring.
        + intros s s_in.
          now apply Rlt_le, weighted_positive.
    Qed.

    Lemma ε2_vanishes {t} d : inside S t -> 0 < d -> exists s, inside S s /\ s < t /\ - d < ε2 s < d.
    Proof.
      intros t_in.
      exact (tail_vanishes (proj2 (has_errors _ _ _ _ _ _ _ pair)) _ t d (lower_below t_in) t_in).
    Qed.

    Lemma ε1_vanishes {t} d : inside S t -> 0 < d -> exists s, inside S s /\ t < s /\ - d < - ε1 s < d.
    Proof.
      intros t_in.
      pose proof (upper_tail_reversed (proj1 (has_errors _ _ _ _ _ _ _ pair))) as is_tail.
      exact (tail_vanishes is_tail _ t d (upper_above t_in) t_in).
    Qed.

    (** Far enough to each side one error is below the other, and their difference is continuous. *)
    Lemma limiting_exists : exists θl, the_limiting S ε1 ε2 θl.
    Proof.
      destruct (inhabited_support S) as [m m_in].
      assert (positive : 0 < ε1 m /\ 0 < ε2 m).
      { destruct (point_below m_in) as (s & s_in & before), (point_above m_in) as (t & t_in & after).
        pose proof (errors_move s_in m_in before).
        pose proof (errors_move m_in t_in after).
        pose proof (error_bounds s_in).
        pose proof (error_bounds t_in).
        lra. }
      destruct (ε2_vanishes (ε1 m) m_in) as (s & s_in & before & small2); [lra |].
      destruct (ε1_vanishes (ε2 m) m_in) as (t & t_in & after & small1); [lra |].
      pose proof (errors_move s_in m_in before).
      pose proof (errors_move m_in t_in after).
      destruct (zero_between (S := S) (fun x => 1 * ε1 x + ε2 x * -1) s t)
        as (z & z_in & _ & zero); auto; [| lra |].
      { intros x.
        apply (differentiable_is_continuous (slope_of_combination pair 1 (-1))). }
      exists z.
      split; [split; auto; lra |].
      intros y [y_in equal].
      destruct (Rtotal_order y z) as [order | [same | order]]; [| exact same |].
      - pose proof (errors_move y_in z_in order).
        lra.
      - pose proof (errors_move z_in y_in order).
        lra.
    Qed.

    Lemma stationary_prior {z Q} : stationary z Q -> 0 < Q < 1.
    Proof.
      intros [z_in balance].
      destruct (weighted_positive z_in).
      split; nra.
    Qed.

    (** Each threshold is stationary for one prior. *)
    Lemma prior_of {z} : inside S z -> stationary z (λ2 * p2 z / (λ1 * p1 z + λ2 * p2 z)).
    Proof.
      intros z_in.
      destruct (weighted_positive z_in).
      split; [exact z_in | field; lra].
    Qed.
  End Positive.

  Section Rising.
    Variable pair : rising_pair S p1 p2 ε1 ε2 λ1 λ2.

    Lemma weighted_ratio {s t} :
      inside S s -> inside S t -> s < t -> (λ1 * p1 t) * (λ2 * p2 s) < (λ1 * p1 s) * (λ2 * p2 t).
    Proof.
      intros [above _] [_ below] order.
      pose proof (is_rising _ _ _ _ _ _ _ pair s t (conj above (conj order below))) as ratio.
      assert (weights : 0 < λ1 * λ2) by (apply Rmult_lt_0_compat; apply pair).
      nra.
    Qed.

    (** The slope of ε(·, Q) has the sign of t − z. *)
    Lemma slope_after {z Q t} :
      stationary z Q -> inside S t -> z < t -> Q * (λ1 * p1 t) < (1 - Q) * (λ2 * p2 t).
    Proof.
      intros at_z t_in order.
      pose proof (stationary_prior pair at_z) as is_prior.
      destruct at_z as [z_in balance].
      pose proof (weighted_ratio z_in t_in order) as ratio.
      apply (Rmult_lt_reg_r (λ1 * p1 z)); [now apply (weighted_positive pair) |].
      replace (Q * (λ1 * p1 t) * (λ1 * p1 z)) with (Q * (λ1 * p1 z) * (λ1 * p1 t)) by ring.
      rewrite balance.
      nra.
    Qed.

    Lemma slope_before {z Q t} :
      stationary z Q -> inside S t -> t < z -> (1 - Q) * (λ2 * p2 t) < Q * (λ1 * p1 t).
    Proof.
      intros at_z t_in order.
      pose proof (stationary_prior pair at_z) as is_prior.
      destruct at_z as [z_in balance].
      pose proof (weighted_ratio t_in z_in order) as ratio.
      apply (Rmult_lt_reg_r (λ1 * p1 z)); [now apply (weighted_positive pair) |].
      replace (Q * (λ1 * p1 t) * (λ1 * p1 z)) with (Q * (λ1 * p1 z) * (λ1 * p1 t)) by ring.
      rewrite balance.
      nra.
    Qed.

    Lemma priors_rise {s t Q1 Q2} : stationary s Q1 -> stationary t Q2 -> s < t -> Q1 < Q2.
    Proof.
      intros at_s [t_in balance] order.
      pose proof (slope_after at_s t_in order).
      destruct (weighted_positive pair t_in).
      nra.
    Qed.

    Lemma error_rises {z Q s t} : stationary z Q -> inside S s -> inside S t -> z <= s < t -> ε s Q < ε t Q.
    Proof.
      intros at_z s_in t_in [after order].
      destruct (change pair Q (1 - Q) s_in t_in order) as (y & y_in & between & difference).
      pose proof (slope_after at_z y_in ltac:(lra)).
      unfold error.
      nra.
    Qed.

    Lemma error_falls {z Q s t} : stationary z Q -> inside S s -> inside S t -> s < t <= z -> ε t Q < ε s Q.
    Proof.
      intros at_z s_in t_in [order before].
      destruct (change pair Q (1 - Q) s_in t_in order) as (y & y_in & between & difference).
      pose proof (slope_before at_z y_in ltac:(lra)).
      unfold error.
      nra.
    Qed.

    Lemma valley {z Q t} : stationary z Q -> inside S t -> t <> z -> ε z Q < ε t Q.
    Proof.
      intros at_z t_in differs.
      destruct (Rlt_dec t z).
      - apply (error_falls at_z t_in (proj1 at_z)); lra.
      - apply (error_rises at_z (proj1 at_z) t_in); lra.
    Qed.

    Lemma stationary_is_bayes {z Q} : stationary z Q -> is_bayes S ε1 ε2 z Q.
    Proof.
      intros at_z.
      split; [apply at_z |].
      intros t t_in.
      destruct (Req_dec t z) as [-> | differs]; [lra |].
      now apply Rlt_le, valley.
    Qed.

    (** Go towards the end, where one error vanishes: past one point to get a margin, then within that
        margin. *)
    Lemma lower_end_is_worse {z Q} : stationary z Q -> ε z Q < risk Q λ1 0.
    Proof.
      intros at_z.
      pose proof (stationary_prior pair at_z).
      destruct (point_below (proj1 at_z)) as (t & t_in & before).
      pose proof (valley at_z t_in ltac:(lra)) as margin.
      destruct (ε2_vanishes pair (ε t Q - ε z Q) t_in) as (s & s_in & further & small); [lra |].
      pose proof (error_falls at_z s_in t_in ltac:(lra)) as still_worse.
      destruct (error_bounds pair s_in).
      unfold error at 2 in still_worse.
      unfold risk.
      nra.
    Qed.

    Lemma upper_end_is_worse {z Q} : stationary z Q -> ε z Q < risk Q 0 λ2.
    Proof.
      intros at_z.
      pose proof (stationary_prior pair at_z).
      destruct (point_above (proj1 at_z)) as (s & s_in & after).
      pose proof (valley at_z s_in ltac:(lra)) as margin.
      destruct (ε1_vanishes pair (ε s Q - ε z Q) s_in) as (t & t_in & further & small); [lra |].
      pose proof (error_rises at_z s_in t_in ltac:(lra)) as still_worse.
      destruct (error_bounds pair t_in).
      unfold error at 2 in still_worse.
      unfold risk.
      nra.
    Qed.
  End Rising.
End Pair.
