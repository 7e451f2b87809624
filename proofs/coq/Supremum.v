(** Eq. 3's supremum, for any two errors a and b and any width w. *)

Require Import Infogap.Tactics.

(** Eq. 2. *)
Definition risk (Q a b : R) := Q * a + b * (1 - Q).

Definition between (x y z : R) := x <= y <= z \/ z <= y <= x.

(** The error grows as the prior moves from P to Q, and on beyond it. *)
Definition uphill (P Q a b : R) := (Q < P /\ a < b) \/ (P < Q /\ b < a).

(** * The supremum itself *)

Lemma robustness_nonnegative P c a b w : (Finite 0 <= robustness P c a b w)%ext.
Proof.
  apply Lub_Rbar_correct.
  now left.
Qed.

Lemma robustness_at_least {P c a b w} α :
  0 <= α -> adequate P c a b α w -> (Finite α <= robustness P c a b w)%ext.
Proof.
  intros nonnegative meets.
  apply Lub_Rbar_correct.
  now right.
Qed.

Lemma robustness_at_most {P c a b w} (bound : Rbar) :
  (Finite 0 <= bound)%ext -> (forall α, 0 <= α -> adequate P c a b α w -> (Finite α <= bound)%ext) ->
  (robustness P c a b w <= bound)%ext.
Proof.
  intros nonnegative bounded.
  apply Lub_Rbar_correct.
  intros α [-> | [positive meets]]; auto.
Qed.

(** * The worst error within a distance ρ of P *)

Lemma worst_bound P a b ρ Q : 0 <= Q <= 1 -> Rabs (P - Q) <= ρ -> risk Q a b <= worst P a b ρ.
Proof.
  unfold risk, worst.
  intros.
  cases; nra.
Qed.

(** * The three cases of Eq. 5 *)

Lemma unbounded (bound : Rbar) : (forall α, 0 <= α -> (Finite α <= bound)%ext) -> bound = p_infty.
Proof.
  intros above_all.
  pose proof (above_all 0 (Rle_refl 0)) as nonnegative.
  destruct bound as [r | |]; try easy.
  specialize (above_all (r + 1)).
  simpl in *.
  lra.
Qed.

Lemma always {P c a b w} : Rmax a b <= c -> robustness P c a b w = p_infty.
Proof.
  intros both_meet.
  apply unbounded.
  intros α nonnegative.
  apply robustness_at_least; auto.
  intros Q (above & below & _).
  cases; nra.
Qed.

Section Width.
  Context {P w : R} (prior : 0 < P < 1) (width : 0 < w).

  Lemma unmet {c a b} : c < risk P a b -> robustness P c a b w = Finite 0.
  Proof.
    intros too_low.
    apply Rbar_le_antisym; [| apply robustness_nonnegative].
    apply robustness_at_most; [apply Rle_refl |].
    intros α nonnegative meets.
    enough (risk P a b <= c) by lra.
    apply meets.
    unfold allowed.
    cases; nra.
  Qed.

  (** A rule with no slack at Q, and failing further on, cannot pass Q: it fails at every prior just beyond.
      *)
  Lemma stops {c a b} Q top :
    between P Q top -> 0 <= top <= 1 -> c <= risk Q a b -> c < risk top a b ->
    (robustness P c a b w <= Finite (Rabs (Q - P) / w))%ext.
  Proof.
    unfold between, risk.
    intros on_the_way is_prior no_slack fails_later.
    apply robustness_at_most.
    - apply quotient_le; [exact width | cases].
    - intros α nonnegative meets.
      apply quotient_le, Rnot_lt_le; [exact width |].
      intros passes.
      pose proof (meets top) as at_top.
      pose proof (meets (P + α * w)) as at_upper_end.
      pose proof (meets (P - α * w)) as at_lower_end.
      clear meets.
      unfold allowed in *.
      assert (far : α * w < Rabs (P - top)) by cases.
      clear at_top.
      destruct on_the_way.
      + lapply at_upper_end; clear at_upper_end at_lower_end; [| cases].
        destruct (Rlt_dec a b); cases; nra.
      + lapply at_lower_end; clear at_upper_end at_lower_end; [| cases].
        destruct (Rlt_dec a b); cases; nra.
  Qed.

  (** If it is tight at Q, it gets as far as Q. *)
  Lemma reach {c a b} Q top :
    between P Q top -> 0 <= top <= 1 -> risk Q a b = c -> c < risk top a b ->
    robustness P c a b w = Finite (Rabs (Q - P) / w).
  Proof.
    intros on_the_way is_prior tight fails_later.
    apply Rbar_le_antisym; [apply (stops Q top); auto; lra |].
    apply robustness_at_least; [apply quotient_le; [exact width | cases] |].
    intros P1 (_ & _ & near).
    replace (Rabs (Q - P) / w * w) with (Rabs (Q - P)) in near by (field; lra).
    unfold between, risk in *.
    destruct on_the_way, (Rlt_dec a b); cases; nra.
  Qed.

  Lemma reach_uphill {c a b} Q :
    0 < Q < 1 -> uphill P Q a b -> risk Q a b = c -> robustness P c a b w = Finite (Rabs (Q - P) / w).
  Proof.
    intros is_prior [[lower steeper] | [higher steeper]] tight.
    - apply (reach Q 0); unfold between, risk in *; nra.
    - apply (reach Q 1); unfold between, risk in *; nra.
  Qed.

  (** The middle case: the error is tight at the prior Q = (c − b)/(a − b). *)
  Lemma linear {c a b} :
    risk P a b <= c < Rmax a b -> robustness P c a b w = Finite ((c - risk P a b) / (Rabs (a - b) * w)).
  Proof.
    unfold risk.
    intros demand.
    assert (differ : a - b <> 0) by (cases; nra).
    destruct (name_quotient (c - b) (a - b) differ) as (Q & _ & tight).
    replace c with (Q * a + b * (1 - Q)) in * by lra.
    destruct (Rlt_dec a b).
    - assert (0 < Q <= P) by (cases; nra).
      rewrite (reach Q 0) by (unfold between, risk; nra).
      rewrite !Rabs_left1 by lra.
      f_equal; field; lra.
    - assert (b < a) by lra.
      assert (P <= Q < 1) by (cases; nra).
      rewrite (reach Q 1) by (unfold between, risk; nra).
      rewrite !Rabs_pos_eq by lra.
      f_equal; field; lra.
  Qed.

  (** The same on one branch. The sign is 1 where a < b, and −1 on the mirrored branch. *)
  Lemma linear_on sign {c a b} :
    sign = 1 \/ sign = -1 -> 0 < sign * (b - a) -> risk P a b <= c < Rmax a b ->
    robustness P c a b w = Finite ((c - risk P a b) / (sign * (b - a) * w)).
  Proof.
    intros is_sign branch demand.
    rewrite (linear demand).
    do 3 f_equal.
    clear demand.
    destruct is_sign; subst sign; cases.
  Qed.

  (** * Consequences *)

  (** A positive and finite robustness belongs to the linear region. *)
  Lemma slack {c a b α} : robustness P c a b w = Finite α -> 0 < α -> risk P a b < c < Rmax a b.
  Proof.
    intros value positive.
    destruct (Rlt_dec c (risk P a b)) as [too_low | met].
    { rewrite (unmet too_low) in value.
      injection value; lra. }
    destruct (Rle_dec (Rmax a b) c) as [both_meet | not_both].
    { now rewrite (always both_meet) in value. }
    rewrite linear in value by lra.
    injection value as value.
    destruct (Req_dec c (risk P a b)) as [no_slack |]; [| lra].
    rewrite no_slack in value.
    lra.
  Qed.

  (** A rule that fails at Q stops short of Q. *)
  Lemma fails {c a b} Q :
    0 <= Q <= 1 -> Q <> P -> c < risk Q a b -> (robustness P c a b w < Finite (Rabs (Q - P) / w))%ext.
  Proof.
    intros is_prior differs failing.
    destruct (Rlt_dec c (risk P a b)) as [too_low | met].
    { rewrite (unmet too_low).
      apply Rdiv_lt_0_compat; [cases | exact width]. }
    destruct (name_quotient (c - risk P a b) (risk Q a b - risk P a b)) as (share & _ & reached); [lra |].
    assert (0 <= share < 1) by nra.
    rewrite (reach (P + share * (Q - P)) Q); auto.
    - apply quotient_lt; [exact width |].
      clear reached met failing.
      cases; nra.
    - unfold between.
      clear reached met failing.
      destruct (Rlt_dec P Q); [left | right]; nra.
    - unfold risk in *.
      lra.
  Qed.

  Lemma tight_beats {c a b a' b'} Q :
    0 < Q < 1 -> uphill P Q a b -> risk Q a b = c -> c < risk Q a' b' ->
    (robustness P c a' b' w < robustness P c a b w)%ext.
  Proof.
    intros is_prior is_uphill tight failing.
    rewrite (reach_uphill Q is_prior is_uphill tight).
    apply fails; unfold uphill in *; lra.
  Qed.
End Width.
