(** Proposition 1 and Appendix A: the robustness of one threshold. *)

Require Import Infogap.Tactics Infogap.Supremum Infogap.Examples.

(** The error is linear in the prior, so it is largest at an end of U(α). *)
Theorem worst_case_holds : worst_case_statement.
Proof.
  intros ε1 ε2 P P1 α θ prior horizon.
  assert (0 <= P * α) by nra.
  unfold allowed, worst_at, nominal, error.
  parts.
  - lra.
  - intros (above & below & near).
    apply (worst_bound P (ε1 θ) (ε2 θ) (P * α) P1); lra.
  - intros branch.
    unfold worst.
    parts; cases; nra.
  - intros branch.
    unfold worst.
    parts; cases; nra.
  - intros branch.
    assert (0 < P * (ε2 θ - ε1 θ)) by nra.
    unfold worst.
    split; [| split]; intros; cases; nra.
  - intros branch.
    rewrite Rle_div_l by lra.
    unfold worst.
    split; intros; cases; nra.
Qed.

Theorem worst_case_witness : worst_case_possible.
Proof.
  exists (1 / 2), 1.
  lra.
Qed.

Theorem eq5_corrected_holds : eq5_corrected_statement.
Proof.
  intros ε1 ε2 P εc θ prior.
  split.
  - unfold nominal, error.
    intros demand.
    split; cases; nra.
  - unfold α_hat, is_less, is_at_most.
    destruct Rlt_dec as [too_low | met]; [now apply unmet |].
    destruct Rle_dec as [both_meet | not_both]; [now apply always |].
    apply (linear prior (proj1 prior)).
    split; [now apply Rnot_lt_le | lra].
Qed.

Theorem eq5_corrected_witness : eq5_corrected_possible.
Proof.
  exists (1 / 2).
  lra.
Qed.

(** Off the edge, the printed formula and the corrected one take the same case. *)
Theorem eq5_holds : eq5_statement.
Proof.
  intros ε1 ε2 P εc θ prior off_edge.
  destruct (eq5_corrected_holds ε1 ε2 P εc θ prior) as [defined ->].
  split.
  - intros demand.
    apply defined; lra.
  - unfold is_less, is_at_most.
    destruct Rlt_dec; [reflexivity |].
    do 2 destruct Rle_dec; try reflexivity; lra.
Qed.

Theorem eq5_witness : eq5_possible.
Proof.
  exists Ramps.ε1, Ramps.ε2, (4 / 5), (3 / 25), (3 / 5).
  confirm.
Qed.

(** On the edge Eq. 3 gives ∞, and Eq. 5 a finite value. *)
Theorem eq5_edge_fails : ~ eq5_edge_statement.
Proof.
  intros claim.
  specialize (claim unit_interval Ramps.p1 Ramps.p2 Ramps.ε1 Ramps.ε2 (1 / 2) (1 / 2) (1 / 2)
    (9 / 50) (3 / 5)).
  unfold α_hat in claim.
  rewrite always in claim by by_numbers.
  unfold is_less, is_at_most in claim.
  destruct Rlt_dec; [| destruct Rle_dec as [| beyond]].
  - discriminate claim; confirm.
  - discriminate claim; confirm.
  - apply beyond; by_numbers.
Qed.

(** Where θb = θl the two errors are equal, so the prior does not matter. *)
Theorem bayes_zero_robustness_fails : ~ bayes_zero_robustness_statement.
Proof.
  intros claim.
  specialize (claim unit_interval Ramps.p1 Ramps.p2 Ramps.ε1 Ramps.ε2 (1 / 2) (1 / 2) (1 / 2) (1 / 2)).
  unfold α_hat in claim.
  rewrite always in claim by by_numbers.
  discriminate claim; confirm.
Qed.

Theorem bayes_zero_robustness_corrected_holds : bayes_zero_robustness_corrected_statement.
Proof.
  intros ε1 ε2 P θb prior not_limiting.
  unfold α_hat, nominal, error.
  rewrite (linear prior (proj1 prior)); unfold risk.
  - f_equal; lra.
  - cases; nra.
Qed.

Theorem bayes_zero_robustness_corrected_witness : bayes_zero_robustness_corrected_possible.
Proof.
  exists Ramps.ε1, Ramps.ε2, (4 / 5), (4 / 5).
  confirm.
Qed.

Theorem info_gap_models_holds : info_gap_models_statement.
Proof.
  intros ε1 ε2 P εc w θ prior width.
  change (nominal ε1 ε2 P θ) with (risk P (ε1 θ) (ε2 θ)).
  parts; [lra | unfold risk; intros; split; nra | lra | cases |].
  unfold is_less at 1.
  destruct Rlt_dec as [too_low | met]; [now apply unmet |].
  destruct (Rle_dec (Rmax (ε1 θ) (ε2 θ)) εc) as [both_meet | not_both].
  - rewrite (always both_meet).
    now cases.
  - rewrite (linear prior width) by lra.
    cases; simpl; do 3 f_equal; lra.
Qed.

Theorem info_gap_models_witness : info_gap_models_possible.
Proof.
  exists (1 / 2), 1.
  lra.
Qed.
