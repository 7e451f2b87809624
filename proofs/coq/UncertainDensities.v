(** How far each model of an uncertain density lets an error rate grow.
    p is the density of a class, g is 1 on its wrong side and 0 elsewhere, and r is the error rate. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Integrals Infogap.Examples.

Lemma wrong_side_is_a_part {S} {g q : R -> R} {m : R} :
  (forall t, inside S t -> g t = 0 \/ g t = 1) -> (forall t, inside S t -> 0 <= q t) ->
  integral S q 1 -> integral S (fun x => g x * q x) m -> m <= 1.
Proof.
  intros side nonnegative mass rate.
  apply (integral_le rate mass).
  intros t t_in.
  specialize (nonnegative t t_in).
  destruct (side t t_in) as [-> | ->]; lra.
Qed.

Lemma with_integrability {S f y} (rest : Prop) :
  integral S f y -> rest -> integrable_on S f /\ integral S f y /\ rest.
Proof.
  intros value.
  split; [now exists y | auto].
Qed.

(** At worst the whole contaminant lies on the wrong side. *)
Theorem contamination_holds : contamination_statement.
Proof.
  intros S g p q P λ1 λ2 ε1 ε2 εc m r α weights prior horizon (p_nonnegative & _ & _) side
    (_ & rate & room) share.
  intros (q_nonnegative & _ & q_mass & [q_rate has_q_rate] & _ & mixed_rate) errors.
  rewrite (Rmin_right 1 (α + r * (1 - α))) by nra.
  split; [lra |].
  split.
  { pose proof (wrong_side_is_a_part side q_nonnegative q_mass has_q_rate).
    enough (m <= α * q_rate + (1 - α) * r) by nra.
    apply (integral_le mixed_rate (integral_sum _ _ has_q_rate rate)).
    intros.
    lra. }
  unfold contaminant.
  split.
  { intros t t_in.
    specialize (p_nonnegative t t_in).
    apply Rdiv_le_0_compat; [destruct (side t t_in) as [-> | ->] |]; lra. }
  apply with_integrability.
  { apply (integral_combination (/ r) 0 _ _ rate rate); intros; field; lra. }
  apply with_integrability.
  { apply (integral_combination (α / r) (1 - α) _ _ rate rate); [| field; lra].
    intros t t_in.
    destruct (side t t_in) as [-> | ->]; field; lra. }
  destruct (name_quotient ε1 λ1) as (r1 & _ & ->); [lra |].
  destruct (name_quotient ε2 λ2) as (r2 & _ & ->); [lra |].
  assert (r1 <= 1 /\ r2 <= 1) by (clear - errors weights; split; nra).
  replace (r1 * λ1 * (1 - α) / λ1) with (r1 * (1 - α)) by (field; lra).
  replace (r2 * λ2 * (1 - α) / λ2) with (r2 * (1 - α)) by (field; lra).
  rewrite !Rmin_right, quotient_le by (lra || (clear errors; nra)).
  lra.
Qed.

(** The wrong side grows by at most α·r, and the right side shrinks by at most α·(1 − r). Both bounds are met
    by scaling p on each side. *)
Theorem envelope_holds : envelope_statement.
Proof.
  intros S g p q P λ1 λ2 ε1 ε2 εc m r α weights horizon error (p_nonnegative & _ & p_mass) side
    (_ & rate & room).
  intros (q_nonnegative & _ & q_mass & near & _ & q_rate).
  split; [lra |].
  split.
  { repeat apply Rmin_glb.
    - exact (wrong_side_is_a_part side q_nonnegative q_mass q_rate).
    - enough (m <= (α + 1) * r + 0 * r) by lra.
      apply (integral_le q_rate (integral_sum _ _ rate rate)).
      intros t t_in.
      specialize (near t t_in).
      destruct (side t t_in) as [-> | ->]; cases.
    - enough ((1 - α) * 1 + (α - 1) * r <= 1 * 1 + -1 * m) by lra.
      apply (integral_le (integral_sum _ _ p_mass rate) (integral_sum _ _ q_mass q_rate)).
      intros t t_in.
      specialize (near t t_in).
      destruct (side t t_in) as [-> | ->]; cases. }
  clear near q_nonnegative q_mass q_rate.
  destruct (name_quotient (envelope_rate r α) r) as (up & is_up & grown); [lra |].
  destruct (name_quotient (1 - envelope_rate r α) (1 - r)) as (down & is_down & shrunk); [lra |].
  assert (factors : 1 <= up <= 1 + α /\ 0 <= down <= 1 /\ 1 - α <= down).
  { clear - grown shrunk room horizon.
    unfold envelope_rate in *.
    cases; parts; nra. }
  assert (scaled : forall t, envelope_density g p r α t = (up - down) * (g t * p t) + down * p t).
  { intros t.
    unfold envelope_density, wrong_factor, right_factor.
    rewrite is_up, is_down.
    ring. }
  clear is_up is_down.
  split.
  { intros t t_in.
    specialize (p_nonnegative t t_in).
    rewrite scaled.
    destruct (side t t_in) as [-> | ->]; nra. }
  apply with_integrability.
  { apply (integral_combination (up - down) down _ _ rate p_mass); [auto | lra]. }
  split.
  { intros t t_in.
    specialize (p_nonnegative t t_in).
    rewrite scaled, Rabs_le_between.
    destruct (side t t_in) as [-> | ->]; nra. }
  apply with_integrability.
  { apply (integral_combination up 0 _ _ rate rate); [| lra].
    intros t t_in.
    rewrite scaled.
    destruct (side t t_in) as [-> | ->]; ring. }
  split.
  - clear - horizon room.
    intros small.
    unfold envelope_rate.
    cases; nra.
  - replace (_ + _) with ((α + 1) * (P * ε1 + ε2 * (1 - P))) at 1 by (field; lra).
    rewrite <- quotient_le by exact error.
    lra.
Qed.

(** * Witnesses: a flat density, whose wrong side is the lower half of (0, 1) *)

Definition lower_half x := if x <? 1 / 2 then 1 else 0.

Lemma half_integral (f : R -> R) : (forall x, f x = lower_half x) -> integral unit_interval f (1 / 2).
Proof.
  intros same.
  assert (middle : inside unit_interval (1 / 2)) by confirm.
  replace (1 / 2) with (1 / 2 + 0) by lra.
  apply (is_RInt_gen_Chasles f (1 / 2) (1 / 2) 0).
  - apply (is_RInt_gen_ext (fun _ => 1)).
    + apply (Filter_prod _ (at_point (1 / 2)) _ _ (fun b => b = 1 / 2) (lower_below middle) eq_refl).
      intros a b [_ before] -> x between.
      rewrite same.
      unfold lower_half.
      simpl in between.
      cases.
    + apply (by_antiderivative _ (flat_primitive 1) lower_tends_to (point_tends_to _)); lra.
  - apply (is_RInt_gen_ext (fun _ => 0)).
    + apply (Filter_prod (at_point (1 / 2)) _ _ (fun a => a = 1 / 2) _ eq_refl (upper_above middle)).
      intros a b -> [_ after] x between.
      rewrite same.
      unfold lower_half.
      simpl in between.
      cases.
    + apply (by_antiderivative _ (flat_primitive 0) (point_tends_to _) upper_tends_to); lra.
Qed.

Ltac flat :=
  parts;
  lazymatch goal with
  | |- integrable_on _ (fun _ => 1) => now apply constant_integrable
  | |- integral _ (fun _ => 1) _ => now apply constant_integral
  | |- integrable_on _ _ => exists (1 / 2); apply half_integral; intros; lra
  | |- integral _ _ _ => apply half_integral; intros; lra
  | |- _ => intros; unfold lower_half; cases; lra
  end.

Theorem contamination_witness : contamination_possible.
Proof.
  exists unit_interval, lower_half, (fun _ => 1), (fun _ => 1).
  exists (1 / 2), 1, 1, (1 / 2), (1 / 2), (1 / 2), (1 / 2), (1 / 4).
  flat.
Qed.

Theorem envelope_witness : envelope_possible.
Proof.
  exists unit_interval, lower_half, (fun _ => 1), (fun _ => 1).
  exists (1 / 2), 1, 1, (1 / 2), (1 / 2), (1 / 2), (1 / 2), (1 / 4).
  flat.
Qed.
