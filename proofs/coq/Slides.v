(** The slides on Bayes decisions, for every number of classes. *)

Require Import Infogap.Tactics Infogap.Integrals Infogap.Examples Infogap.Sums.

Lemma all_but_one K i q :
  sum_below K (fun j => q j * zero_one j i) = sum_below K q - if Nat.ltb i K then q i else 0.
Proof.
  induction K as [| K shorter]; [simpl; lra |].
  cbn [sum_below].
  rewrite shorter.
  unfold zero_one.
  destruct (Nat.eqb_spec K i), (Nat.ltb_spec i K), (Nat.ltb_spec i (S K)); subst; try lia; lra.
Qed.

Theorem zero_one_loss_holds : zero_one_loss_statement.
Proof.
  intros K i q posteriors answer%Nat.ltb_lt.
  now rewrite all_but_one, answer, posteriors.
Qed.

Theorem zero_one_loss_witness : zero_one_loss_possible.
Proof.
  exists 2%nat, 0%nat, uniform.
  two_alike.
Qed.

Theorem bayes_rule_holds : bayes_rule_statement.
Proof.
  intros K i k P p positive [first second].
  assert (posteriors : sum_below K (posterior K P p) = 1).
  { rewrite (sum_multiple (/ evidence K P p)
      (fun j => P j * p j)); [| intros j; unfold posterior; field; lra].
    now apply Rinv_l, Rgt_not_eq. }
  rewrite !(zero_one_loss_holds K _ (posterior K P p) posteriors) by assumption.
  parts; try lra.
  rewrite <- (quotient_lt (P k * p k) _ _ positive).
  unfold posterior.
  lra.
Qed.

Theorem bayes_rule_witness : bayes_rule_possible.
Proof.
  exists 2%nat, 0%nat, 1%nat, uniform, uniform.
  two_alike.
Qed.

Theorem randomisation_holds : randomisation_statement.
Proof.
  intros K i d q [_ surest] rule.
  apply (floor_under_mean _ rule).
  intros k below%surest.
  lra.
Qed.

Theorem randomisation_witness : randomisation_possible.
Proof.
  exists 2%nat, 0%nat, uniform, uniform.
  two_alike.
Qed.

(** A mixture of the cheapest actions costs no more than any action, and so no more than any mixture. *)
Lemma least_mean {N r d cost} :
  distribution N r -> distribution N d ->
  (forall i, (i < N)%nat -> forall k, (k < N)%nat -> cost i < cost k -> r k = 0) ->
  sum_below N (fun k => r k * cost k) <= sum_below N (fun k => d k * cost k).
Proof.
  intros [nonnegative mass] other least.
  apply (floor_under_mean _ other).
  intros i action.
  rewrite <- (Rmult_1_r (cost i)), <- mass, <- (sum_multiple (h := fun k => r k * cost i)) by (intros; ring).
  apply sum_le.
  intros k below.
  destruct (Rlt_dec (cost i) (cost k)) as [beaten | cheapest].
  - rewrite (least i action k below beaten); lra.
  - apply Rmult_le_compat_l; [auto | lra].
Qed.

Theorem minimum_risk_holds : minimum_risk_statement.
Proof.
  intros S K N p d q r L R_d R_r least other marginal (_ & _ & of_r & of_d).
  apply (integral_le of_r of_d).
  intros t t_in.
  apply Rmult_le_compat_r; [now apply marginal |].
  destruct (least t t_in) as (nonnegative & mass & cheapest).
  exact (least_mean (conj nonnegative mass) (other t t_in) cheapest).
Qed.

Theorem minimum_risk_witness : minimum_risk_possible.
Proof.
  exists unit_interval, 2%nat, 2%nat, (fun _ => 1), (fun _ _ => 1 / 2), (fun _ _ => 1 / 2),
    (fun _ _ => 1 / 2).
  exists (fun _ _ => 1), 1, 1.
  parts; try (apply constant_integrable; reflexivity); try apply constant_integral; intros; two_alike.
Qed.

Theorem tumour_holds : tumour_statement.
Proof.
  intros q1 q2 possible.
  split; [lra | now apply Rlt_div_r].
Qed.

Theorem tumour_witness : tumour_possible.
Proof.
  exists 1.
  lra.
Qed.

Theorem loss_rescaling_holds : loss_rescaling_statement.
Proof.
  intros K i k q L s factor.
  assert (scaled : forall a, sum_below K (fun j => s * L j a * q j) = s * sum_below K (fun j => L j a * q j)).
  { intros a.
    apply sum_multiple; intros; ring. }
  rewrite !scaled.
  split; [reflexivity | split; nra].
Qed.

Theorem loss_rescaling_witness : loss_rescaling_possible.
Proof.
  exists 1.
  lra.
Qed.

Theorem reject_holds : reject_statement.
Proof.
  intros K i k q θ posteriors [answer surest] other.
  rewrite !(zero_one_loss_holds K _ q posteriors) by assumption.
  rewrite (sum_multiple (1 - θ) q), posteriors by (intros; ring).
  specialize (surest k other).
  lra.
Qed.

Theorem reject_witness : reject_possible.
Proof.
  exists 2%nat, 0%nat, 1%nat, uniform.
  two_alike.
Qed.
