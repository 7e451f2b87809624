(** Uncertain priors for K classes, for every K. *)

Require Import Infogap.Tactics Infogap.Sums.

Definition allowed_priors K (P w : nat -> R) (α : R) (Q : nat -> R) :=
  (forall j, (j < K)%nat -> 0 <= Q j) /\ sum_below K Q = 1 /\ (forall j, (j < K)%nat ->
  Rabs (Q j - P j) <= α * w j).

Definition falling K (r : nat -> R) := forall j, (j < K)%nat -> (j + 1 < K)%nat -> r (j + 1)%nat <= r j.

(** Summation by parts: moving mass to riskier classes raises the risk. *)
Lemma by_parts {K r} Q G :
  falling K r -> (forall n, (n < K)%nat -> sum_below n Q <= sum_below n G) -> sum_below K Q = sum_below K G ->
  sum_below K (fun j => Q j * r j) <= sum_below K (fun j => G j * r j).
Proof.
  intros order ahead mass.
  assert (gaining : forall n, (n <= K)%nat ->
    (sum_below n G - sum_below n Q) * r n <= sum_below n (fun j => G j * r j) - sum_below n
      (fun j => Q j * r j)).
  { induction n as [| n shorter]; intros within; [simpl; lra |].
    specialize (shorter ltac:(lia)).
    destruct (Nat.eq_dec (S n) K) as [<- | more]; simpl in *.
    - replace (G n) with (sum_below n Q + Q n - sum_below n G) by lra.
      lra.
    - pose proof (order n ltac:(lia) ltac:(lia)) as falls.
      pose proof (ahead (S n) ltac:(lia)) as lead.
      rewrite Nat.add_1_r in falls.
      simpl in lead.
      nra. }
  specialize (gaining K (le_n K)).
  rewrite mass in gaining.
  lra.
Qed.

Section Filling.
  Context {K : nat} {P w : nat -> R} {α : R}.
  Context (priors : distribution K P) (widths : forall j, (j < K)%nat -> 0 <= w j) (horizon : 0 <= α).
  Notation lows n := (sum_below n (fun k => lowest P w k α)).
  Notation highs n := (sum_below n (fun k => highest P w k α)).
  Notation G := (fun j => filled K P w j α).

  Lemma bounds j : (j < K)%nat -> 0 <= lowest P w j α <= P j /\ P j <= highest P w j α.
  Proof.
    intros below.
    pose proof (proj1 priors j below).
    pose proof (Rmult_le_pos _ _ horizon (widths j below)).
    unfold lowest, highest.
    cases.
  Qed.

  Lemma room : lows K <= 1 <= highs K.
  Proof.
    rewrite <- (proj2 priors).
    split; apply sum_le; intros j below%bounds; lra.
  Qed.

  (** The first classes have either their upper bounds, or all that the others can spare. *)
  Lemma filling n : (n <= K)%nat -> sum_below n G = Rmin (highs n) (1 - lows K + lows n).
  Proof.
    pose proof room.
    induction n as [| n shorter]; intros within; simpl; [cases |].
    rewrite shorter by lia.
    pose proof (bounds n within).
    clear shorter.
    unfold filled.
    cases.
  Qed.

  Lemma filled_is_allowed : allowed_priors K P w α G.
  Proof.
    assert (within : forall j, (j < K)%nat -> lowest P w j α <= G j <= highest P w j α).
    { intros j below%bounds.
      unfold filled.
      cases. }
    unfold allowed_priors.
    parts.
    - intros j below.
      pose proof (bounds j below).
      pose proof (within j below).
      lra.
    - rewrite filling by lia.
      pose proof room.
      cases.
    - intros j below%within.
      unfold lowest, highest in below.
      cases.
  Qed.

  Lemma filled_is_ahead {Q} n : allowed_priors K P w α Q -> (n < K)%nat -> sum_below n Q <= sum_below n G.
  Proof.
    intros (nonnegative & mass & near) fewer.
    assert (within : forall j, (j < K)%nat -> lowest P w j α <= Q j <= highest P w j α).
    { intros j below.
      specialize (nonnegative j below).
      specialize (near j below).
      unfold lowest, highest.
      cases. }
    rewrite filling by lia.
    apply Rmin_glb.
    - apply sum_le.
      intros j below.
      apply within; lia.
    - enough (sum_below n Q - lows n <= sum_below K Q - lows K) by lra.
      apply sum_lead; [lia | apply within].
  Qed.

  Lemma filled_is_worst {r Q} :
    falling K r -> allowed_priors K P w α Q -> sum_below K (fun j => Q j * r j) <= worst_risk K P r w α.
  Proof.
    intros order is_allowed.
    apply (by_parts Q G order).
    - intros n.
      now apply filled_is_ahead.
    - destruct is_allowed as (_ & -> & _), filled_is_allowed as (_ & -> & _).
      reflexivity.
  Qed.
End Filling.

Theorem k_worst_risk_holds : k_worst_risk_statement.
Proof.
  intros K P Q r w α priors widths horizon order is_allowed.
  destruct (filled_is_allowed priors widths horizon) as (? & ? & ?).
  parts; auto.
  now apply filled_is_worst.
Qed.

Theorem k_worst_risk_witness : k_worst_risk_possible.
Proof.
  exists 2%nat, uniform, uniform, uniform, uniform, 1.
  two_alike.
Qed.

(** A mixture of two worst priors is allowed at the mixed horizon, and has the mixed risk. *)
Theorem k_concave_holds : k_concave_statement.
Proof.
  intros K P r w s α1 α2 priors widths order [horizon1 horizon2] share.
  destruct (filled_is_allowed priors widths horizon1) as (nonnegative1 & mass1 & near1).
  destruct (filled_is_allowed priors widths horizon2) as (nonnegative2 & mass2 & near2).
  set (mixed j := s * filled K P w j α1 + (1 - s) * filled K P w j α2).
  unfold worst_risk at 1 2.
  rewrite (Rmult_comm _ (1 - s)), <- (sum_combination (h := fun j => mixed j * r j))
    by (intros; unfold mixed; ring).
  apply (filled_is_worst priors widths); [nra | exact order |].
  unfold allowed_priors, mixed.
  parts.
  - intros j below.
    specialize (nonnegative1 j below).
    specialize (nonnegative2 j below).
    nra.
  - rewrite (sum_combination s _ (1 - s) _ (fun j => eq_refl)), mass1, mass2.
    ring.
  - intros j below.
    specialize (near1 j below).
    specialize (near2 j below).
    rewrite Rabs_le_between in *.
    split; nra.
Qed.

Theorem k_concave_witness : k_concave_possible.
Proof.
  exists 2%nat, uniform, uniform, uniform, (1 / 2), 0, 1.
  two_alike.
Qed.

(** Summed by the value y of the measurement, the risk of a rule is a mean of costs that are all above z y. *)
Theorem k_least_favourable_holds : k_least_favourable_statement.
Proof.
  intros K N X Q z L d p εc rule floors reaches.
  apply (Rle_trans _ _ _ reaches).
  rewrite (sum_same (K := K) (fun j => sum_below X (fun y => sum_below N (fun k => d y k *
    (L j k * Q j * p j y))))).
  - rewrite sum_exchange.
    apply sum_le.
    intros y value.
    rewrite sum_exchange.
    rewrite (sum_same (K := N) (fun k => d y k * sum_below K (fun j => L j k * Q j * p j y))).
    + exact (floor_under_mean _ (rule y value) (floors y value)).
    + intros k _.
      now apply sum_multiple.
  - intros j _.
    symmetry.
    apply sum_multiple; intros y.
    apply sum_multiple; intros k.
    ring.
Qed.

Theorem k_least_favourable_witness : k_least_favourable_possible.
Proof.
  exists 2%nat, 2%nat, 2%nat, uniform, uniform, (fun _ _ => 1), (fun _ _ => 1 / 2), (fun _ _ => 1 / 2), 1.
  parts; intros; two_alike.
Qed.

(** With w j = P j, neither prior can move further than the smaller allows. *)
Theorem two_classes_holds : two_classes_statement.
Proof.
  intros P ε1 ε2 α prior horizon order.
  assert (0 <= P * α /\ 0 <= α * (1 - P)) by nra.
  assert ((P <= 1 - P -> P * α <= α * (1 - P)) /\ (1 - P <= P -> α * (1 - P) <= P * α)) by nra.
  assert ((α <= 1 -> P * α <= P /\ α * (1 - P) <= 1 - P) /\ (1 <= α -> P <= P * α /\ 1 - P <= α * (1 - P)))
    by nra.
  unfold two_class_risk, worst, is_less.
  destruct Rlt_dec; [lra |].
  f_equal; f_equal; cases.
Qed.

Theorem two_classes_witness : two_classes_possible.
Proof.
  exists (1 / 2), 1, 0, 1.
  lra.
Qed.
