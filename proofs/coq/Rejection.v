(** The band of posteriors in which rejecting pays. *)

Require Import Infogap.Tactics Infogap.Supremum.

(** Both conditions come to this, once their denominators are cleared. *)
Lemma cleared λ1 λ2 d1 d2 : 0 < λ1 -> 0 < λ2 -> (d1 / λ1 + d2 / λ2 < 1 <-> d1 * λ2 + d2 * λ1 < λ1 * λ2).
Proof.
  intros first second.
  replace (d1 / λ1 + d2 / λ2) with ((d1 * λ2 + d2 * λ1) / (λ1 * λ2)) by (field; lra).
  rewrite Rlt_div_l by nra.
  lra.
Qed.

Theorem reject_band_holds : reject_band_statement.
Proof.
  intros λ1 λ2 d1 d2 q costs.
  replace ((d2 - λ2) / (d2 - d1 - λ2)) with ((λ2 - d2) / (d1 + λ2 - d2)) by (field; lra).
  parts; try lra.
  - rewrite Rlt_div_l, <- Rlt_div_r by lra.
    cases.
  - rewrite cleared by lra.
    replace (d2 / (d2 + λ1 - d1)) with (d2 * (d1 + λ2 - d2) / (d2 + λ1 - d1) / (d1 + λ2 - d2))
      by (field; lra).
    rewrite quotient_lt, Rlt_div_l by lra.
    lra.
Qed.

Theorem reject_band_witness : reject_band_possible.
Proof.
  exists 1, 1, (1 / 4), (1 / 4).
  lra.
Qed.

Theorem reject_never_holds : reject_never_statement.
Proof.
  intros λ1 λ2 d1 d2 q weights costs posterior.
  split; [lra |].
  intros pays.
  assert (both : d2 * (1 - q) < (λ1 - d1) * q /\ d1 * q < (λ2 - d2) * (1 - q)) by cases.
  clear pays.
  assert (interior : 0 < q < 1) by (split; nra).
  assert (d2 * (1 - q) * (d1 * q) < (λ1 - d1) * q * ((λ2 - d2) * (1 - q)))
    by (apply Rmult_le_0_lt_compat; nra).
  apply cleared; try lra.
  apply (Rmult_lt_reg_r (q * (1 - q))); [nra | lra].
Qed.

Theorem reject_never_witness : reject_never_possible.
Proof.
  exists 1, 1, (1 / 4), (1 / 4), (1 / 2).
  cases.
Qed.

Theorem reject_everything_holds : reject_everything_statement.
Proof.
  intros P εc d1 d2.
  apply always.
Qed.

Theorem reject_everything_witness : reject_everything_possible.
Proof.
  exists 1, 1, 1.
  cases.
Qed.
